"""Which column holds what, from its heading or, with none, from the look of it."""

import re
import unicodedata
from typing import NamedTuple

from people.rosters.grid import PREAMBLE, Grid, Row

# Best first. Role and status only decide who is skipped, and are never kept.
HEADINGS = {
    "given": "firstname givenname first given forename givennames firstnames legalfirstname "
    "studentfirstname fname christianname prenom vorname nombre",
    "family": "lastname familyname surname last family legallastname studentlastname lname "
    "legalsurname nom nachname apellido apellidos",
    "name": "studentname fullname name student lastfirst lastnamefirstname sortablename pupil "
    "pupilname learner displayname names students pupils child client",
    "preferred": "preferredname preferredfirstname preferredgivenname preferredforename nickname "
    "knownas goesby preferred chosenname",
    "id": "sisid sisuserid sourcedid studentid studentnumber idnumber studentno admissionnumber "
    "upn localid id userid username",
    "section": "section sections class classname period group groups homeroom form tutorgroup "
    "sectionname sectionid",
    "role": "role roles usertype type enrollmenttype courserole",
    "status": "status enrollmentstatus enrollstatus",
}
FIELDS = tuple(HEADINGS)
Columns = dict[str, int]


class Header(NamedTuple):
    row: Row
    columns: Columns


def _key(heading: str) -> str:
    plain = unicodedata.normalize("NFKD", re.sub(r"\(.*?\)|\[.*?]", "", heading)).lower()
    return re.sub("[^a-z0-9]", "", plain)


def find_header(grid: Grid) -> Header | None:
    found = []
    for row in grid[:PREAMBLE]:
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
        if columns.keys() & {"given", "name", "preferred"} or len(columns) > 1:
            found.append(Header(row, columns))
    # A title such as "Students" also looks like a header, but names fewer columns.
    return max(found, key=lambda header: (len(header.columns), header.row.number), default=None)


def guess_columns(grid: Grid) -> Columns:
    width = max((len(row.cells) for row in grid), default=0)
    wordy, numbered = [], []
    for index in range(width):
        values = [row.cells[index] for row in grid if row.cells[index:] and row.cells[index]]
        if len(values) * 2 < len(grid):
            continue
        if sum(bool(re.search(r"[\d@]", value)) for value in values) * 2 < len(values):
            wordy.append((index, values))
        elif len(set(values)) == len(values) and all(re.fullmatch(r"\w{4,}", v) for v in values):
            numbered.append(index)
    columns = {"id": numbered[0]} if numbered and wordy else {}
    if not wordy:
        return {"name": 0} if width == 1 else {}
    first, values = wordy[0]
    whole_names = sum(" " in value for value in values) * 2 > len(values)
    if whole_names or len(wordy) == 1:
        return columns | {"name": first}
    return columns | {"given": first, "family": wordy[1][0]}
