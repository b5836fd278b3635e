"""Which row has the headings, and which column holds what."""

import re
from collections.abc import Callable
from statistics import median_high
from typing import NamedTuple

from people.names import is_pseudonym, words_in
from people.rosters.grid import PREAMBLE, Grid, Row
from people.rosters.titles import why_not_a_student
from people.tags import is_tag
from people.text import folded

# Best first. Role and status only decide who is skipped, and are never kept.
HEADINGS = {
    "given": "firstname givenname first given forename forenames givennames firstnames "
    "studentfirstname fname christianname prenom vorname nombre nombres legalfirstname "
    "legalforename",
    "family": "lastname familyname surname last family legallastname studentlastname lname "
    "legalsurname nom nachname apellido apellidos",
    "name": "studentname fullname name student lastfirst lastnamefirstname sortablename pupil "
    "pupilname learner displayname names students pupils child client nombrecompleto alumno "
    "estudiante eleve legalname",
    "preferred": "preferredname preferredfirstname preferredgivenname preferredforename nickname "
    "knownas goesby preferred chosenname preferredfirst namepreferred firstnamepreferred",
    "id": "sisid sisuserid sourcedid studentid studentnumber idnumber studentno admissionnumber "
    "upn localid id userid username",
    "section": "section sections class classname period group groups homeroom form tutorgroup "
    "sectionname sectionid",
    "role": "role roles usertype type enrollmenttype courserole",
    "status": "status enrollmentstatus enrollstatus",
}
FIELDS = tuple(HEADINGS)
NAME_FIELDS = {"given", "family", "name", "preferred"}
STUDENT_ROLE = re.compile(r"student|pupil|learner|client|child|estudiante|alumn[oa]|^s$", re.I)
ADULT_ROLE = re.compile(r"teacher|parent|guardian|staff|aide|assistant|instructor|observer", re.I)
_STATUS = re.compile(r"[a-z]|active|enrolled|present|yes|no", re.I)
Columns = dict[str, int]

_KNOWN = {heading: field for field, headings in HEADINGS.items() for heading in headings.split()}
_FILLERS = re.compile(
    r"\b(student|pupil|child|children|learner|client|participant|scholar|candidate)s?\b"
    r"|\b(s|of|the|and|legal|full|y|del?)\b"
)
_MIDDLE = re.compile(r"\b(middle|mi)\b")
_SOMEONE_ELSE = re.compile(rf"{ADULT_ROLE.pattern}|mother|father|carer|contact", re.I)
_BOTH = re.compile(
    "(name)?({0})({1})|(name)?({1})({0})".format(
        *(HEADINGS[field].replace(" ", "|") for field in ("given", "family"))
    )
)
# Also a role, a family name or a title, so one of these does not make a heading row by itself.
_WEAK = {"student", "students", "pupil", "pupils", "learner", "child", "client"}
_WEAK |= {"first", "last", "given", "family", "nom"}


class Header(NamedTuple):
    row: Row
    columns: Columns


def _key(heading: str) -> str:
    """The known heading that it amounts to: "Name of Student" is "name"."""
    if is_pseudonym(heading) or _SOMEONE_ELSE.search(heading):
        return ""
    # Brackets may tell columns apart, as in "Name (preferred)", or only explain one.
    for text in dict.fromkeys((heading, re.sub(r"\(.*?\)|\[.*?]", "", heading))):
        words = " ".join(re.findall(r"[^\W_]+", folded(text)))
        for kept in (words, _FILLERS.sub("", words)):
            if (key := kept.replace(" ", "")) in _KNOWN:
                return key
            if _BOTH.fullmatch(_MIDDLE.sub("", kept).replace(" ", "")):
                return "lastfirst"
    return ""


def is_name_heading(text: str) -> bool:
    return _KNOWN.get(_key(text)) in NAME_FIELDS


def header_at(row: Row) -> Header:
    keys = [_key(cell) for cell in row.cells]
    columns = {
        field: next(keys.index(heading) for heading in headings.split() if heading in keys)
        for field, headings in HEADINGS.items()
        if not set(keys).isdisjoint(headings.split())
    }
    if "given" in columns and "family" in columns:
        columns.pop("name", None)
    elif "name" in columns and columns.keys() & {"given", "family"}:
        # Beside "First name" or "Surname", a plain "Name" is the other half.
        columns["family" if "given" in columns else "given"] = columns.pop("name")
    return Header(row, columns)


def without_repeats(columns: Columns, body: Grid) -> Columns:
    """What was taken for half of each name may be all of it, as "Name" beside "Surname" may."""
    for whole, half in (("given", "family"), ("family", "given")):
        if whole in columns and half in columns:
            pairs = ([set(words_in(row.cell(columns[f]))) for f in (whole, half)] for row in body)
            if sum(bool(part) and part < words for words, part in pairs) * 2 > len(body):
                rest = {
                    field: index for field, index in columns.items() if field not in (whole, half)
                }
                return rest | {"name": columns[whole]}
    return columns


def find_header(grid: Grid) -> Header | None:
    best, students_since = None, False
    for index, row in enumerate(grid[:PREAMBLE]):
        header = header_at(row)
        if not _heads(header, grid[:index], grid[index + 1 : index + 1 + PREAMBLE]):
            students_since = students_since or (best is not None and _is_like(row, best.row))
        # A title such as "Students" also looks like headings, but comes before the real ones.
        elif best is None or (not students_since and len(header.columns) >= len(best.columns)):
            best, students_since = header, False
        elif len(header.columns) > len(best.columns) and len(best.columns) == 1:
            best = header
    return best


def _heads(header: Header, above: Grid, below: Grid) -> bool:
    row, columns = header
    named = [index for field, index in columns.items() if field in NAME_FIELDS]
    alike = [other for other in above if _is_like(other, row)]
    if row.filled == 1 and len(alike) > (2 if below else 0):
        return False  # too many for titles: a second list was pasted under the first
    if not named or any(_key(row.cells[index]) not in _WEAK for index in named):
        return bool(named) or (len(columns) > 1 and row.filled * 2 > usual_width(below))
    others = [other for other in alike + below if other.cells != row.cells]
    values = _values(others, named[0])
    if _most(values, _is_role):
        return False
    if len(columns) > 1:
        return True
    if alike:
        return False
    if row.filled == 1:
        return usual_width(below) <= 1
    return _most(values, lambda value: " " in value) or stands_over_numbers(row, below)


def _is_like(row: Row, other: Row) -> bool:
    """It has the shape of a student's row beside that one."""
    is_title = why_not_a_student(row.first) and any(map(str.isalpha, row.first))
    return row.filled * 2 > other.filled and not is_title


def _is_role(value: str) -> bool:
    return bool(STUDENT_ROLE.fullmatch(value) or ADULT_ROLE.fullmatch(value))


def _has_digit(value: str) -> bool:
    return bool(re.search(r"[\d@]", value)) and not (" " in value and is_pseudonym(value))


def _values(grid: Grid, index: int) -> list[str]:
    return [cell for row in grid if (cell := row.cell(index))]


def _most(values: list[str], test: Callable[[str], bool]) -> bool:
    return sum(map(test, values)) * 2 > len(values)


def usual_width(grid: Grid) -> int:
    return median_high([row.filled for row in grid] or [0])


def stands_over_numbers(row: Row, below: Grid) -> bool:
    """A word at the top of a column of ids or marks is a heading, whatever it says."""
    return any(
        cell and not _has_digit(cell) and _most(_values(below, index), _has_digit)
        for index, cell in enumerate(row.cells)
    )


def guess_columns(grid: Grid) -> Columns:
    # In a short list, titles and footers could outnumber the students.
    grid = [r for r in grid if r.filled > 1 or not why_not_a_student(r.first)] or grid
    width = max((len(row.cells) for row in grid), default=0)
    columns: Columns = {}
    wordy: list[int] = []
    for index in range(width):
        values = _values(grid, index)
        if len(values) * 2 < len(grid):
            continue
        if index and _most(values, _is_role):
            columns.setdefault("role", index)
        elif sum(map(_has_digit, values)) * 2 < len(values):
            wordy += [] if _is_remark(values, is_first=not wordy) else [index]
        elif len(set(values)) == len(values) and all(re.fullmatch(r"\w{4,}", v) for v in values):
            columns.setdefault("id", index)
    if not wordy:
        used = [index for index in range(width) if _values(grid, index)]
        return {"name": used[0]} if len(used) == 1 else {}
    if len(wordy) == 1 or has_whole_names(grid, wordy[0]):
        return columns | {"name": wordy[0]}
    return columns | {"given": wordy[0], "family": wordy[1]}


def _is_remark(values: list[str], *, is_first: bool) -> bool:
    """A column of tags, or one of "F" and "M" or "Active" before the names."""
    if len(set(values)) > 1 and all(is_tag(v) and not is_pseudonym(v) for v in values):
        return True
    return is_first and len(values) > 1 and all(_STATUS.fullmatch(value) for value in values)


def has_whole_names(grid: Grid, index: int) -> bool:
    values = _values(grid, index)
    varied = len(set(values)) * 2 > len(values)
    return varied and _most(values, lambda value: " " in value and not _has_digit(value))
