import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from people.rounding import rounded


@pytest.mark.parametrize(
    ("value", "places", "shown"),
    [
        (3.25, 1, "3.3"),
        (2.5, None, "3"),
        (-0.25, 1, "-0.3"),
        (-0.04, 1, "0.0"),
        (4.35 - 4.2, 1, "0.2"),
        (4, 1, "4.0"),
    ],
)
def test_a_half_goes_away_from_zero(value, places, shown):
    assert str(rounded(value, places)) == shown


@given(st.integers(0, 100_000), st.integers(1, 400))
def test_a_mean_is_rounded_as_exact_arithmetic_would(total, count):
    tenths = math.floor(Fraction(10 * total, count) + Fraction(1, 2))
    assert rounded(total / count, 1) == tenths / 10
