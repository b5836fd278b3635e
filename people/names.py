"""Reads names as a teacher types or pastes them, and works out what to call each student."""

import re
import unicodedata
from typing import NamedTuple

from django.utils.translation import gettext as _

from people.refusals import Invalid
from people.tags import is_tag, without_tags
from people.text import clean_name, folded

NAME_LIMIT = 100

_BULLET = re.compile(r"^(?:[-*•–]\s*|\d+[.)\s]\s*|[a-z]\)\s*)(?=.*[^\W\d_])")
_SUFFIX = re.compile(r",\s*(?=(?:Jr|Sr|II|III|IV)\b)")
_BRACKETS = re.compile(r"[(\[{（]([^()\[\]{}（）]*)(?:[)\]}）]|$)")
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')
_DASH = re.compile(r"\s[-–—]+\s|:\s")
_ADDRESS = re.compile(r"\s*<[^<>@]*@[^<>]*>")  # as a mail program copies a person
# Where a school keeps real names out of its records: "Student 7", "Pupil B", "S07".
_PSEUDONYM = re.compile(
    r"(student|pupil|child|client|learner|participant|player) ?#?([a-z]?\d+|\b[a-z])|[sp]\d{1,3}"
)
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
# These stand before the name that someone is called by, and are never used alone.
_PREFIXES = {"thi", "md", "mohd", "mst"}
_VIETNAMESE = {"nguyen", "tran", "pham", "huynh", "hoang", "phan", "bui", "ngo", "duong", "truong"}
# After these family names, a given name of two words is usually said whole.
_SAID_WHOLE = _VIETNAMESE | set(
    "le vu vo dang do ho ly kim park choi jung wang li zhang liu chen yang huang zhao wu zhou "  # noqa: SIM905
    "wong chan tan lim ng".split()
)


class Name(NamedTuple):
    full: str
    preferred: str
    chosen: bool = False  # the list said what to call them
    guessed: bool = False  # it could as well be another part of their name
    left_off: tuple[str, ...] = ()  # tags and remarks, which are never stored

    @property
    def offer(self) -> str:
        """A remark that may be what they like to be called. Only a person can tell."""
        remarks = () if self.chosen else self.left_off
        return next((each for each in remarks if _could_be_a_name(each, self.full)), "")


def split_names(text: str) -> list[tuple[int, str]]:
    """Each entry with its line's number, or the next free one where a line holds several."""
    lines = [
        (number, entry)
        for number, line in enumerate(re.sub("[，、]", ",", text).splitlines(), start=1)
        if line
        for part in _outside_brackets(line, ";")
        if (entry := _SUFFIX.sub(" ", part).strip().strip(",").strip())
    ]
    parts = [_outside_brackets(line, ",") for _number, line in lines]
    one_to_a_line = any(len(each) == 2 or " " in each[0] for each in parts if len(each) < 3)
    entries: list[tuple[int, str]] = []
    for (number, line), names in zip(lines, parts, strict=True):
        # Among names that have a line each, "Smith, John, Paul" is one more.
        several = len(names) > 3 or (
            len(names) == 3 and (not one_to_a_line or all(" " in name for name in names))
        )
        for entry in [name.removeprefix("and ") for name in names] if several else [line]:
            entries.append((max(number, entries[-1][0] + 1 if entries else 0), entry))
    return entries


def _outside_brackets(line: str, mark: str) -> list[str]:
    pieces = (
        re.findall(rf'(?:\([^()]*\)|\[[^][]*]|"[^"]*"|[^{mark}])+', line)
        if mark in line
        else [line]
    )
    return [piece.strip() for piece in pieces if piece.strip()] or [""]


def plain_name(entry: str) -> str:
    """Without its bullet, or anything in brackets."""
    return " ".join(_BRACKETS.sub(" ", _unwrapped(entry)).split())


def read_name(entry: str, family: str = "") -> Name:
    """`entry` is the whole name, unless `family` is given. Tags never become part of the result."""
    in_columns = bool(family)
    entry, nickname, left_off = _without_remarks(_unwrapped(entry), ends_name=not in_columns)
    family, _nickname, more = _without_remarks(family, ends_name=True)
    parts = [part.strip() for part in entry.split(",") if part.strip()]
    tags = [part for part in parts[1:] if is_tag(part, beside_a_name=True)]
    parts = [part for part in parts if part not in tags]
    if not in_columns and len(parts) > 1:
        family = parts.pop(0)
    given, loose = without_tags(" ".join(parts), others=len(family.split()))
    family, last = without_tags(family.replace(",", " "), others=len(given.split()))
    if not any(map(str.isalpha, given + family)):
        raise Invalid(_("“%s” isn’t a name.") % (entry or " ".join(left_off))[:NAME_LIMIT], "names")
    first, _space, suffix = given.rpartition(" ")
    ordered = (first, family, suffix) if first and _key(suffix) in _SUFFIXES else (given, family)
    full = clean_name(" ".join(ordered), NAME_LIMIT, "names")
    dropped = (*left_off, *more, *tags, *loose, *last)
    if nickname:
        return Name(full, clean_name(nickname, NAME_LIMIT, "names"), True, False, dropped)
    if is_pseudonym(full):
        preferred, guessed = full, False
    elif given and family:
        preferred, guessed = _from_given(given.split(), family, whole=in_columns)
    else:
        preferred, guessed = _from_whole(full.split())
    return Name(full, preferred, False, guessed, dropped)


def words_in(name: str) -> list[str]:
    """For comparing, without the likes of "Jr."."""
    words = re.findall(r"[^\s,.-]+", folded(name).replace("'", ""))
    return [word for word in words if word not in _SUFFIXES] or words


def is_pseudonym(name: str) -> bool:
    return bool(_PSEUDONYM.fullmatch(folded(name)))


def is_never_said(preferred: str, name: str = "") -> bool:
    """Initials can spell a tag: "E.L." is always meant, and "EL" is if `name` is Emma Lee."""
    initials = "".join(word[0] for word in words_in(name))
    theirs = (initials, initials[:1] + initials[-1:])
    if (
        re.fullmatch(r"[A-Z]\. ?[A-Z]\.?", preferred)
        or folded(preferred).replace(".", "") in theirs
    ):
        return False
    return is_tag(preferred, beside_a_name=True) or preferred.lower() == "thị"


def _unwrapped(entry: str) -> str:
    entry = _BULLET.sub("", _ADDRESS.sub("", unicodedata.normalize("NFC", entry)).strip())
    if len(entry) > 2 and entry[0] == entry[-1] == '"':  # as a spreadsheet copies a cell
        entry = entry[1:-1].replace('""', '"')
    return entry


def _without_remarks(text: str, *, ends_name: bool) -> tuple[str, str, list[str]]:
    """No list could hold every tag, so brackets are trusted only inside a name, not after it."""
    text, nickname, left_off = _SUFFIX.sub(" ", text), "", []
    for pattern in (_QUOTED, _BRACKETS):
        rest = pattern.sub(" ", text)
        for match in pattern.finditer(text):
            before, after = text[: match.start()].strip(), text[match.end() :]
            goes_on = without_tags(_DASH.split(pattern.sub(" ", after))[0], others=2)[0]
            inside = before and (not ends_name or goes_on[:1].isalpha())
            remark = match[1].strip()
            capitalised = rest.islower() or not any(map(str.islower, remark.split()))
            trusted = capitalised and (inside or pattern is _QUOTED)
            if not nickname and trusted and _could_be_a_name(remark, rest):
                nickname = remark
            elif remark:
                left_off.append(remark)
        text = rest
    name, *remarks = _DASH.split(text.strip())
    if remarks and (len(name.split()) > 1 or all(map(is_tag, remarks))):
        text, left_off = name, [*left_off, *map(str.strip, remarks)]
    return text.strip(), nickname, left_off


def _could_be_a_name(remark: str, name: str) -> bool:
    letters = re.sub(r"[\s.'’-]", "", remark)
    shouted = len(letters) > 2 and letters.isupper() and not name.isupper()
    spelt = all(unicodedata.category(letter)[0] in "LM" for letter in letters)
    return bool(letters) and spelt and len(remark.split()) < 3 and not (shouted or is_tag(remark))


def _key(word: str) -> str:
    return folded(word).strip(".")


def _from_given(words: list[str], family: str, *, whole: bool) -> tuple[str, bool]:
    said = [w for w in words if len(w.strip(".")) > 1 and _key(w) not in _SUFFIXES] or words
    first, two_part = _key(said[0]), _key(family) in _SAID_WHOLE
    if len(said) > 1 and (first in _PREFIXES or (first == "van" and two_part)):
        return (said[-1] if first in ("thi", "van") else said[1]), True
    if whole:  # a column of first names holds what the school calls them
        return " ".join(said), False
    return " ".join(said) if two_part else said[0], len(said) > 1


def _from_whole(words: list[str]) -> tuple[str, bool]:
    words = [word for word in words if _key(word) not in _SUFFIXES] or words
    if len(words) == 1:
        return words[0], False
    first, second, last = _key(words[0]), _key(words[1]), _key(words[-1])
    family_first = (
        unicodedata.east_asian_width(words[0][0]) == "W"  # Chinese, Japanese or Korean
        or (len(words) > 2 and (second == "thi" or (second == "van" and first in _SAID_WHOLE)))
        or (first in _VIETNAMESE and (len(words) > 2 or first == "nguyen"))
        or (
            len(first) > 2 and words[0].isalpha() and words[0].isupper() and not words[-1].isupper()
        )
    )
    if family_first and last not in _VIETNAMESE:
        given = [word for word in words[1:] if not word.isupper()] or words[1:]
        return _from_given(given, words[0], whole=False)[0], True
    preferred, guessed = _from_given(words[:-1], words[-1], whole=False)
    return preferred, guessed or first in _SAID_WHOLE
