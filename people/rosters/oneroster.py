from collections import defaultdict

from people.rosters.grid import COLUMNS, Grid, Row


def _records(grid: Grid) -> list[dict[str, str]]:
    names = [name.lower() for name in grid[0].cells] if grid else []
    return [defaultdict(str, zip(names, row.cells, strict=False)) for row in grid[1:]]


def join_oneroster(users: Grid, enrolments: Grid, classes: Grid) -> Grid:
    """The users, each with their classes. Dates are ignored: last term's list is still one."""
    titles = {record["sourcedid"]: record["title"] for record in _records(classes)}
    sections: dict[str, dict[str, None]] = defaultdict(dict)
    roles = {}
    for record in _records(enrolments):
        if record["status"] != "tobedeleted":
            user, taken = record["usersourcedid"], record["classsourcedid"]
            sections[user][titles.get(taken) or taken] = None
            roles[user] = record["role"]
    if not users:
        return users
    # Version 1.2 moved the role out of users.csv.
    has_role = "role" in map(str.lower, users[0].cells)
    joined = [Row(users[0].number, ["section", "" if has_role else "role", *users[0].cells])]
    for row, record in zip(users[1:], _records(users), strict=True):
        user = record["sourcedid"]
        added = ["; ".join(sections[user]), roles.get(user, "")]
        joined.append(Row(row.number, [*added, *row.cells][:COLUMNS]))
    return joined
