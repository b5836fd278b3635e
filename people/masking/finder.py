"""Says of each word in a text that it is certainly someone's name, possibly is, or is not.

A nickname that was never listed, a misspelling or a description gets past it.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from string import digits
from typing import NamedTuple

from people.masking import words
from people.masking.spellings import plain, words_in_order

Names = tuple[str, ...]  # all that one person has been called

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af"
_MARKS = "\u00ad\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0900-\u0963\u0980-\u0dff\u200b-\u200f"  # noqa: E501
_LETTER = rf"(?:[^\W\d_ʼ{_UNSPACED}]|[{_MARKS}])"
_ENDING = rf"['‘’ʼ`´](?:[sSdD]|ll|ve|re)(?!{_LETTER})"
# These three are slow to compile, so that is left until they are used.
_WORD = rf"(\d+|{_LETTER}+(?:(?!{_ENDING})['‘’ʼ`´]{_LETTER}+)*\d*)({_ENDING})?"
_HAS_UNSPACED = f"[{_UNSPACED}]"
_HAN_OR_HANGUL = "[\u4e00-\u9fff\uac00-\ud7af]{3,4}"
_DOUBLED = re.compile(r"\w+-\w+")
_JOINING = re.compile(r"[^\S\n]+|[-‐‑_.]")
_FULL_STOP = re.compile(r"[.!?:\n“\"¿¡·•]")
_JOINED_ON = "وبلفكובלשמ"  # Arabic and Hebrew join “and”, “to” and so on to the next word


class Doubt(Enum):
    WORD = auto()  # it may be an everyday word
    WHO = auto()  # it may be someone else's name


class Found(NamedTuple):
    start: int
    end: int
    doubt: Doubt | None  # None where it is certain

    @property
    def in_doubt(self) -> "Found":
        return self._replace(doubt=self.doubt or Doubt.WHO)


class _Side(Enum):
    NEAR = auto()
    DISTANT = auto()
    KEPT = auto()


class _Person(NamedTuple):
    parts: frozenset[str]
    first: frozenset[str]  # those that they go by alone
    joined: frozenset[str]  # a whole name with no spaces


class _Token(NamedTuple):
    start: int
    end: int
    typed: str
    word: str
    possessive: bool
    gap: str  # since the token before

    @property
    def capital(self) -> bool:
        return self.typed[0].isupper()


_Owner = tuple[_Side, _Person]


class Finder:
    """`near` people are those whom the writer knew, so that a first name is enough to be sure of.

    It takes a whole name to be sure of someone `distant`. The names in `but` are to be left.
    """

    def __init__(
        self, near: Iterable[Names], *, distant: Iterable[Names] = (), but: Iterable[Names] = ()
    ) -> None:
        self._owners: dict[str, list[_Owner]] = defaultdict(list)
        for side, people in zip(_Side, (near, distant, but), strict=True):
            for person in map(_person, people):
                for part in person.parts | person.joined:
                    self._owners[part].append((side, person))
        unspaced = [
            part for part in self._owners if not part.isascii() and re.search(_HAS_UNSPACED, part)
        ]
        self._unspaced = re.compile(
            "|".join(map(re.escape, sorted(unspaced, key=len, reverse=True))) or "(?!)"
        )

    def find(self, text: str, *, adult: bool = False) -> list[Found]:
        """An adult gives a name its capital, so fewer of their words are in doubt."""
        found = [] if text.isascii() else [*self._without_spaces(text)]
        if any(self._listed(_plain(word)) for word, _ending in re.findall(_WORD, text)):
            tokens, at = self._tokens(text), 0
            while at < len(tokens):
                result, at = self._from(tokens, at, adult)
                if result and not overlaps(result, found):
                    found.append(result)
        return sorted(found)

    def _listed(self, word: str) -> str:
        """The word as it stands in someone's name, if it does."""
        if word in self._owners:
            return word
        if word[-1:].isdecimal():  # as in a user name
            return bare if (bare := word.rstrip(digits)) in self._owners else ""
        if word[-1:] == "s" and word[:-1] in self._owners and not words.is_everyday(word):
            return word[:-1]
        return word[1:] if word[:1] in _JOINED_ON and word[1:] in self._owners else ""

    def _tokens(self, text: str) -> list[_Token]:
        tokens, end = [], 0
        for match in re.finditer(_WORD, text):
            start, gap, end = match.start(), text[end : match.start()], match.end()
            word = _plain(match[1])
            listed = self._listed(word)
            start += word != listed and word[1:] == listed != ""
            possessive = bool(match[2]) or word == f"{listed}s"
            typed = match[1].rstrip(digits) if listed and listed != word else match[1]
            stop = match.start() + len(typed)
            tokens.append(_Token(start, stop, typed, listed or word, possessive, gap))
        return tokens

    def _without_spaces(self, text: str) -> Iterator[Found]:
        """Such a name has no edges, so only a long, whole one can't be part of another word."""
        for match in self._unspaced.finditer(text):
            owners = self._owners[match[0]]
            whole = len(match[0]) > 2 and any(match[0] in person.joined for _side, person in owners)
            if _is_wanted(owners):
                yield Found(*match.span(), _whose(owners, whole) if whole else Doubt.WORD)

    def _from(self, tokens: list[_Token], at: int, adult: bool) -> tuple[Found | None, int]:
        """The name that starts there, if any, and where to go on from."""
        first = tokens[at]
        if first.word not in self._owners:
            return None, at + 1
        owners, end = self._longest(tokens, at)
        if not _is_wanted(owners):
            return None, end
        run = tokens[at:end]
        if len(run) > 1:
            doubt = Doubt.WORD if _reads_as_words(run) else _whose(owners, whole=True)
            return Found(first.start, run[-1].end, doubt), end
        around, wanted = _around(tokens, at), [o for o in owners if o[0] != _Side.KEPT]
        if words.is_everyday(first.word) and not _may_be_a_name(around, first, wanted, adult):
            return None, end
        start, stop = self._with_strangers(tokens, at)
        if words.is_everyday(first.word):
            doubt = Doubt.WHO if len(wanted) < len(owners) else Doubt.WORD
        elif stop - start > 1 or words.is_title(around.before) or _plain(first.typed) != first.word:
            doubt = Doubt.WHO
        else:
            doubt = _whose(owners, any(first.word in p.joined - p.parts for _side, p in wanted))
        return Found(tokens[start].start, tokens[stop - 1].end, doubt), stop

    def _longest(self, tokens: list[_Token], at: int) -> tuple[list[_Owner], int]:
        """The words from there that are all one person's, as "Benji Okafor" and "Ana D." are."""
        owners, end = self._owners[tokens[at].word], at + 1
        while _follows(tokens, end) and tokens[end].word not in {t.word for t in tokens[at:end]}:
            theirs = [owner for owner in owners if _goes_on(owner[1], tokens[at:end], tokens[end])]
            if not theirs or _has_a_plain_word(tokens, at, end):
                break
            owners, end = theirs, end + 1
        return owners, end

    def _with_strangers(self, tokens: list[_Token], at: int) -> tuple[int, int]:
        """Takes in a capitalised neighbour, since "Maya Angelou" is someone else or a new name."""

        def stranger(token: _Token) -> bool:
            unknown = token.word not in self._owners and not words.is_small(token.word)
            return unknown and tokens[at].capital and token.typed.istitle() and len(token.word) > 1

        before = _follows(tokens, at) and stranger(tokens[at - 1])
        before = before and not words.is_everyday(tokens[at - 1].word)
        before = before and not words.is_title(tokens[at - 1].word)
        after = (
            _follows(tokens, at + 1) and tokens[at + 1].gap.isspace() and stranger(tokens[at + 1])
        )
        return at - before, at + 1 + after


def replaced(text: str, changes: Iterable[tuple[Found, str]]) -> str:
    for found, instead in sorted(changes, key=lambda change: -change[0].start):
        text = text[: found.start] + instead + text[found.end :]
    return text


def overlaps(one: Found, others: Iterable[Found]) -> bool:
    return any(each.start < one.end and one.start < each.end for each in others)


def occurrences(text: str, word: str) -> Iterator[Found]:
    """Of exactly that word, where it isn't part of a longer one."""
    before = f"(?:(?<!{_LETTER})|(?<=[{_JOINED_ON}]))"
    edges = "{}" if re.search(_HAS_UNSPACED, word) else f"{before}{{}}(?!{_LETTER})"
    for match in re.finditer(edges.format(re.escape(word)), text):
        yield Found(*match.span(), Doubt.WORD)


def phrase(text: str, found: Found, reach: int) -> str:
    """The word with that many on each side, which is how a decision about it is known again."""
    before = re.search(
        rf"(?:[\w'’]+ +){{0,{reach}}}\Z", text[max(found.start - 80, 0) : found.start]
    )
    after = re.match(rf"(?:['’]\w+)?(?: +[\w'’]+){{0,{reach}}}", text[found.end :])
    return "|".join((plain(before[0]), text[found.start : found.end], plain(after[0])))  # type: ignore[index]


_plain = lru_cache(maxsize=16384)(plain)


@lru_cache(maxsize=16384)
def _person(names: Names) -> _Person:
    listed = [[word for word in words_in_order(name) if not word.isdecimal()] for name in names]
    as_in_text = [_plain(word) for name in names for word, _ending in re.findall(_WORD, name)]
    parts = {w for name in (*listed, as_in_text) for w in name if len(w) > 1 and not w.isdecimal()}
    joined = {"".join(name) for name in listed if len(name) > 1 or parts.issuperset(name)}
    doubled = (plain(pair).replace("-", "") for name in names for pair in _DOUBLED.findall(name))
    parts |= {word for word in doubled if not words.is_everyday(word)}
    parts |= {name[-2:] for name in joined if re.fullmatch(_HAN_OR_HANGUL, name)}  # the given name
    joined = {
        name
        for name in joined
        if name in parts or not name.isascii() or not words.is_everyday(name)
    }
    first = {name[0] for name in listed if name}
    return _Person(frozenset(parts), frozenset(first), frozenset(joined - {""}))


def _is_wanted(owners: Sequence[_Owner]) -> bool:
    """A name that is kept is its owner's, unless someone else near by has it too."""
    sides = {side for side, _person in owners}
    return _Side.NEAR in sides or sides == {_Side.DISTANT}


def _whose(owners: Sequence[_Owner], whole: bool) -> Doubt | None:
    sides = {side for side, _person in owners}
    return Doubt.WHO if _Side.KEPT in sides or not (whole or _Side.NEAR in sides) else None


def _follows(tokens: Sequence[_Token], at: int) -> bool:
    if not 0 < at < len(tokens) or tokens[at - 1].possessive:
        return False
    after_initial = len(tokens[at - 1].word) == 1 and tokens[at].gap == ". "
    return after_initial or bool(_JOINING.fullmatch(tokens[at].gap))


def _goes_on(person: _Person, run: Sequence[_Token], token: _Token) -> bool:
    if len(token.word) > 1:
        return token.word in person.parts
    rest = person.parts - person.first - {each.word for each in run}
    return token.capital and token.word not in "ai" and any(part[0] == token.word for part in rest)


def _has_a_plain_word(tokens: list[_Token], start: int, last: int) -> bool:
    """As in "Ana may go", where May is her middle name. "Ana de Souza" has none."""
    token, goes_on = tokens[last], _follows(tokens, last + 1) and tokens[last + 1].capital
    if words.is_small(token.word):
        return not (token.capital or goes_on) and (
            tokens[start].capital or _all_everyday(tokens[start : last + 1])
        )
    return words.is_everyday(token.word) and words.cannot_be_a_name(_around(tokens, last))


def _all_everyday(run: Sequence[_Token]) -> bool:
    return all(words.is_everyday(token.word) and token.word.isascii() for token in run)


def _reads_as_words(run: Sequence[_Token]) -> bool:
    inner = run[1:-1]
    lower = [t for t in run if t.typed.islower() and not (t in inner and words.is_small(t.word))]
    if len(lower) == len(run):
        return _all_everyday(run)
    return any(words.is_everyday(token.word) for token in lower)


def _may_be_a_name(at: words.Around, token: _Token, owners: list[_Owner], adult: bool) -> bool:
    if words.cannot_be_a_name(at):
        return False
    if adult and token.typed.islower() and all(side == _Side.DISTANT for side, _person in owners):
        return False
    goes_by_it = any(at.word in person.first for _side, person in owners)
    accented = len(unicodedata.normalize("NFD", token.typed)) > len(token.word)
    if accented or not at.word.isascii() or (goes_by_it and not words.is_small(at.word)):
        return True
    return words.looks_like_a_name(at)


def _around(tokens: Sequence[_Token], at: int) -> words.Around:
    token, following = tokens[at], tokens[at + 1 : at + 2]
    before = tokens[at - 1].word if at and token.gap in (" ", ". ") else ""
    return words.Around(
        before if token.gap == " " or words.is_title(before) else "",
        token.word,
        following[0].word if following and following[0].gap == " " else "",
        token.capital and not token.typed.isupper(),
        not at or bool(_FULL_STOP.search(token.gap)),
        token.possessive,
    )
