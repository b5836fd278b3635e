"""Shares people among tables that differ in size by one at most, keeping some pairs apart."""

from collections.abc import Collection, Sequence
from random import Random

Apart = Collection[frozenset[int]]
TRIES = 200


def conflicts(person: int, table: Collection[int], apart: Apart) -> int:
    return sum(frozenset((person, other)) in apart for other in table)


def balanced(people: Sequence[int], count: int, apart: Apart, chance: Random) -> list[list[int]]:
    """Where the rules cannot all be kept, the grouping that broke fewest."""
    sizes = [len(people[index::count]) for index in range(count)]
    best: tuple[int, list[list[int]]] | None = None
    for attempt in range(TRIES):
        order = chance.sample(people, len(people))
        if attempt % 2 == 0:  # the hardest to place go first, but not always, in case that misleads
            order.sort(key=lambda person: -sum(person in pair for pair in apart))
        tables: list[list[int]] = [[] for _ in sizes]
        broken = 0
        for person in order:
            with_room = [
                table for table, size in zip(tables, sizes, strict=True) if len(table) < size
            ]
            chosen = min(with_room, key=lambda t: (conflicts(person, t, apart), chance.random()))
            broken += conflicts(person, chosen, apart)
            chosen.append(person)
        if best is None or broken < best[0]:
            best = broken, tables
        if not broken or count == 1:
            break
    assert best
    # Shuffled again, because the first at each table is made its host.
    return [chance.sample(table, len(table)) for table in best[1]]
