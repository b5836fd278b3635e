"""Rounding as it is taught at school. Python's own `round` takes 3.25 down to 3.2, and 2.5 to 2."""

from decimal import ROUND_HALF_UP, Decimal
from typing import overload


@overload
def rounded(value: float) -> int: ...
@overload
def rounded(value: float, places: int) -> float: ...
def rounded(value: float, places: int | None = None) -> float:
    """Called as `round` is. A half goes away from zero."""
    # To twelve figures first, since a sum that should end in a half may be stored a shade under.
    number = Decimal(f"{value:.12g}").quantize(Decimal(10) ** -(places or 0), ROUND_HALF_UP)
    return int(number) if places is None else float(number) or 0.0
