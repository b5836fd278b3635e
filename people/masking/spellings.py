"""A name as words that can be compared, whatever their order, capitals and accents."""

import re

from people.text import folded


def plain(word: str) -> str:
    """O'Neil is typed with and without its apostrophe."""
    return folded(word).replace("'", "")


def words_in_order(name: str) -> list[str]:
    return re.findall(r'[^\s,.()"-]+', plain(name))


def words_of(name: str) -> set[str]:
    return set(words_in_order(name))


def spelling(name: str, other_names: str) -> str:
    """What a search narrows students down by."""
    return f" {' '.join([*sorted(words_of(name)), *sorted(words_of(other_names))])} "
