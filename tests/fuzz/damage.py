"""Good input with something wrong deep inside it gets further than noise does."""

import copy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

AWKWARD = ["", " ", "\0", "\ud800", "{", "{x}", "%s", "{{ 7 }}", "<b>", "=1", "²", "-1", "x" * 3000]
EDGES = [0, 1, 2, -1, 6, 2**15, 2**31, 2**63, -(2**63) - 1, 10**30]
words = st.sampled_from(AWKWARD) | st.text(max_size=8)
junk = st.recursive(
    st.none() | st.booleans() | st.sampled_from(EDGES) | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=2),
    max_leaves=4,
)


def examples(share):
    """A share of the profile's examples, for a test that rolls its own changes back."""
    count = max(2, int(settings().max_examples * share))
    return settings(max_examples=count, suppress_health_check=list(HealthCheck))


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


@st.composite
def damaged(draw, good):
    document = copy.deepcopy(draw(good))
    for _change in range(draw(st.integers(1, 2))):
        if not (places := list(_places(document))):
            break
        parent, key = draw(st.sampled_from(places))
        if draw(st.integers(0, 5)) == 5:
            del parent[key]
        else:
            kind = type(parent[key])
            kin = [copy.deepcopy(p[k]) for p, k in places if type(p[k]) is kind]
            alike = {str: words, int: st.sampled_from(EDGES)}.get(kind, junk)
            parent[key] = draw(alike | st.sampled_from(kin) | junk)
    return document


@st.composite
def corrupted(draw, good):
    content = bytearray(draw(good))
    for _change in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        content[start : start + draw(st.integers(0, 8))] = draw(st.binary(max_size=8))
    return bytes(content)
