"""Reads a list of names as a teacher types or pastes one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from people.models.group import NAME_LIMIT, Student
from people.refusals import Invalid
from people.text import clean_name, clean_text

LIST_LIMIT = 50_000

_BULLET = re.compile(r"^(?:[-*•–]\s*|\d+[.)\s]\s*)")
_NICKNAME = re.compile(r'\s*[("“]([^()"“”]+)[)"”]\s*')
_SUFFIX = re.compile(r",\s*(?=(?:Jr|Sr|II|III|IV)\b)")


class Name(NamedTuple):
    full: str
    nickname: str

    @property
    def preferred(self) -> str:
        return self.nickname or self.full.split()[0]


def read_names(text: str) -> list[Name]:
    text = unicodedata.normalize("NFC", clean_text(text, LIST_LIMIT, "names"))
    return [read_name(entry) for entry in split_names(text)]


def split_names(text: str) -> list[str]:
    lines = [_SUFFIX.sub(" ", line).strip(" \t,") for line in re.split(r"[\r\n;]", text)]
    lines = [line for line in (_BULLET.sub("", line) for line in lines) if line]
    _refuse_doubtful_commas(lines)
    entries = [
        part for line in lines for part in (line.split(",") if line.count(",") > 1 else [line])
    ]
    return [entry for entry in entries if entry.strip()]


def _refuse_doubtful_commas(lines: list[str]) -> None:
    """One comma means "Last, First" only when other lines are written that way too."""
    pairs = [line for line in lines if line.count(",") == 1]
    if pairs and (len(pairs) == 1 or any(line.count(",") > 1 for line in lines)):
        message = _(
            "“%(line)s” could be one student or two. "
            "Put each student on their own line, first name first."
        )
        raise Invalid(message % {"line": pairs[0][:NAME_LIMIT]}, "names")


def read_name(entry: str) -> Name:
    entry = _SUFFIX.sub(" ", entry).strip()
    if (
        len(entry) > 2 and entry[0] == entry[-1] == '"'
    ):  # a spreadsheet quotes a cell that holds a comma
        entry = entry[1:-1]
    nickname = _NICKNAME.search(entry)
    family, _comma, given = _NICKNAME.sub(" ", entry).rpartition(",")
    full = clean_name(f"{given} {family}".strip() or entry, NAME_LIMIT, "names")
    return Name(
        full,
        clean_name(nickname[1], NAME_LIMIT, "names") if nickname and nickname[1].strip() else "",
    )


def screen_names(students: Sequence[Student], taken: Sequence[str] = ()) -> list[str]:
    """Preferred names, told apart by a family initial and then a number only where they clash."""
    shared = Counter([*(student.preferred_name for student in students), *taken])
    names = list(taken)
    for student in students:
        name = student.preferred_name
        if shared[name] > 1 and len(parts := student.name.split()) > 1:
            name = f"{name} {parts[-1][0]}."
        unique, number = name, 1
        while unique in names:
            number += 1
            unique = f"{name} {number}"
        names.append(unique)
    return names[len(taken) :]
