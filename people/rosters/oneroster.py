"""OneRoster 1.1 and 1.2 CSV: which users are students, and in which classes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date

from django.utils.translation import gettext as _

from people.rosters.grid import Grid, Source

Record = dict[str, str]
# "inactive" is version 1.0's word, and some systems still send it.
_GONE = ("tobedeleted", "inactive")


def join_oneroster(
    *, users: Grid, roles: Grid, enrolments: Grid, classes: Grid, today: date
) -> Source:
    """A user who is not enabled is only barred from signing in, and so is still a student."""
    titles, enrolled = _titles(_records(classes)), _records(enrolments)
    dropped = {record["sourcedid"] for record in _records(classes) if _is_gone(record)}
    by_class = defaultdict(list)
    for record in enrolled:
        if _is_student(record) and record["classsourcedid"] not in dropped:
            by_class[record["classsourcedid"]].append(record)
    sections: dict[str, dict[str, None]] = defaultdict(dict)
    over = []
    for key, records in by_class.items():
        current, has_ended = _current(records, today)
        for record in current:
            sections[record["usersourcedid"]][titles.get(key) or key] = None
        over += [titles.get(key) or key] if has_ended else []

    # Version 1.2 moved the role from users.csv to roles.csv, where a user may have several.
    held = _records(roles)
    students = {r["usersourcedid"] for r in _current(list(filter(_is_student, held)), today)[0]}
    role_of, enrolled_as = _roles(held), _roles(enrolled)
    joined = users[:1]
    for row, user in zip(users[1:], _records(users), strict=True):
        key, reason = user["sourcedid"], ""
        role = role_of.get(key) or user["role"].lower() or enrolled_as.get(key, "")
        if role and role != "student":
            reason = _("Not a student (%s)") % role[:30]
        elif not role and (held or enrolled_as):
            reason = _("Has no role in this export")
        elif (key in role_of and key not in students) or (
            enrolled_as.get(key) == "student" and key not in sections
        ):
            reason = _("No longer enrolled")
        joined.append(row._replace(sections=tuple(sections.get(key, ())), not_a_student=reason))
    warning = _("These classes have ended, so each lists its last day’s students: %s.")
    warnings = (warning % ", ".join(sorted(over)[:10]),) if over else ()
    return Source(joined, warnings=warnings, has_roles=bool(held or enrolled_as))


def _records(grid: Grid) -> list[Record]:
    names = [name.lower() for name in grid[0].cells] if grid else []
    return [defaultdict(str, zip(names, row.cells, strict=False)) for row in grid[1:]]


def _is_gone(record: Record) -> bool:
    return record["status"].lower() in _GONE


def _is_student(record: Record) -> bool:
    return record["role"].lower() in ("student", "")


def _roles(records: list[Record]) -> dict[str, str]:
    """Each user's role, which is "student" if any of theirs is."""
    ordered = sorted(filter(lambda record: record["role"], records), key=_is_student)
    return {record["usersourcedid"]: record["role"].lower() for record in ordered}


def _end(record: Record) -> date:
    """The first day on which it no longer holds."""
    try:
        return date.fromisoformat(record["enddate"][:10])
    except ValueError:
        return date.max


def _current(records: list[Record], today: date) -> tuple[list[Record], bool]:
    """Those that hold now or will. If all have ended, as in last term's export, the last to end."""
    live = [record for record in records if not _is_gone(record)]
    last = max(map(_end, live), default=date.max)
    return [
        record for record in live if _end(record) > today or _end(record) == last
    ], last <= today


def _titles(classes: list[Record]) -> dict[str, str]:
    """By sourcedId. Two periods of one course often have the same title, and must not merge."""
    same = defaultdict(list)
    for record in {record["sourcedid"]: record for record in classes}.values():
        if not _is_gone(record):
            same[record["title"] or record["classcode"]].append(record)
    return {key: title for shared, each in same.items() for key, title in _apart(shared, each)}


def _apart(title: str, classes: list[Record]) -> Iterator[tuple[str, str]]:
    field = next(
        field
        for field in ("periods", "classcode", "location", "sourcedid")
        if max(Counter(record[field] for record in classes).values()) == 1
    )
    for record in classes:
        detail = record[field] if len(classes) > 1 else ""
        detail = _("period %s") % detail if detail and field == "periods" else detail
        yield record["sourcedid"], f"{title} ({detail})" if detail else title
