"""`aside roster`: the import preview as JSON, saving nothing."""

import json
import sys
from pathlib import Path

import msgspec
from django.utils.translation import gettext as _

from people.refusals import Invalid
from people.rosters import read_roster
from people.rosters.grid import SIZE_LIMIT


def print_preview(path: Path) -> None:
    try:
        with path.open("rb") as file:
            preview = read_roster(file.read(SIZE_LIMIT + 1))
        if not preview.students:
            raise Invalid(_("No students were found. Head the column of names “Name”."))
    except OSError as error:
        sys.exit(f"{path}: {error.strerror}")
    except Invalid as invalid:
        sys.exit(f"{path}: {invalid.message}")
    print(json.dumps(msgspec.to_builtins(preview), indent=1))
