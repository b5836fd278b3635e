from collections.abc import Iterable, Sequence
from itertools import combinations


def too_far_apart(people: Sequence[str], ties: Iterable[Iterable[str]]) -> list[tuple[str, str]]:
    """The pairs who are related neither directly nor through one other of these people."""
    circle = {person: {person} for person in people}
    for one, other in ties:
        if one in circle and other in circle:
            circle[one].add(other)
            circle[other].add(one)
    return [(a, b) for a, b in combinations(people, 2) if circle[a].isdisjoint(circle[b])]
