"""Whether a word is an everyday one, and what the words around it say about that."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

_DATA = Path(__file__).with_name("data")


class Around(NamedTuple):
    """A word as it was typed, and its neighbours where only a space parts them from it."""

    before: str
    word: str
    after: str
    capital: bool
    opens: bool  # a sentence, so that its capital says nothing
    possessive: bool


@lru_cache(maxsize=8192)
def is_everyday(word: str) -> bool:
    """Any word may be, in a script that there is no list for."""
    listed = word in _listed("everyday") or is_small(word)
    return listed or not word.isascii() or f"\n{word}\n" in _english()


def is_small(word: str) -> bool:
    return word in _listed("small")


def is_title(word: str) -> bool:
    return word in _listed("titles")


def cannot_be_a_name(at: Around) -> bool:
    if at.capital and not at.opens:
        return False
    if at.before in _listed("not_a_name.after") or at.before.isdecimal():
        return True
    if at.word not in _listed("not_a_name.helpers") or at.possessive:
        return False
    if at.before in _listed("not_a_name.unless_after") | _listed("a_name.after"):
        return False
    if not at.before and at.after in _listed("not_a_name.orders"):
        return False
    return at.after in _listed("not_a_name.helped") | _listed("not_a_name.asked_of")


def looks_like_a_name(at: Around) -> bool:
    if (at.capital and not at.opens) or is_title(at.before):
        return True
    if at.word in _listed("not_a_name.asked_of"):
        return False
    return (
        at.possessive
        or at.after in _listed("a_name.before")
        or (not is_small(at.word) and at.before in _listed("a_name.after"))
        or (not at.after and at.before in _listed("a_name.last_after"))
    )


@cache
def _listed(key: str) -> frozenset[str]:
    found = tomllib.loads((_DATA / "words.toml").read_text())
    table, _dot, name = key.rpartition(".")
    return frozenset((found[table] if table else found)[name].split())


@cache
def _english() -> str:
    """One string, since few words are looked up and a set would take ten times the memory."""
    return "\n" + (_DATA / "english.txt").read_text()
