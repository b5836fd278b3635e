"""Names that are saved with no preview, so a row that would need one is refused by name."""

from django.utils.translation import gettext as _

from people.names import NAME_LIMIT, Name, plain_name, read_name, split_names
from people.refusals import Invalid
from people.rosters.columns import is_name_heading
from people.rosters.titles import span_of_students, why_not_a_student
from people.text import clean_text

LIST_LIMIT = 50_000


def read_names(text: str) -> list[Name]:
    entries = [entry for _number, entry in split_names(clean_text(text, LIST_LIMIT, "names"))]
    parts = [plain_name(entry).split(",") for entry in entries]
    family_first = sum(len(each) == 2 for each in parts) > 1
    names = [read_name(entry) for entry in entries]
    span = span_of_students(entries)
    for at, (entry, pieces) in enumerate(zip(entries, parts, strict=True)):
        is_other = why_not_a_student(entry, among_students=at in span) or is_name_heading(entry)
        both_whole = len(pieces) == 2 and all(" " in piece.strip() for piece in pieces)
        if len(pieces) > 2 or (both_whole and not family_first):
            problem = _(
                "“%(line)s” could be one student or more. "
                "Put each student on their own line, first name first."
            )
        # One name that is typed alone is meant, even if it is Anna List.
        elif len(entries) > 1 and is_other:
            problem = _("“%(line)s” doesn’t look like a student. Take it out, or add it by itself.")
        else:
            continue
        raise Invalid(problem % {"line": entry[:NAME_LIMIT]}, "names")
    return names
