"""`aside roster`: the import preview as JSON, saving nothing. It needs no models or database."""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from people.refusals import Invalid
from people.rosters import Corrections, read_roster
from people.rosters.grid import SIZE_LIMIT
from people.text import as_number


def print_preview(file: Path, column: list[str], call: list[str], **options: Any) -> None:
    try:
        corrections = Corrections(columns=_columns(column), preferred_names=_names(call), **options)
        with file.open("rb") as opened:
            content = opened.read(SIZE_LIMIT + 1)
        preview = read_roster(content, corrections, datetime.now(UTC).astimezone().date())
    except OSError as error:
        sys.exit(f"{file}: {error.strerror}")
    except Invalid as invalid:
        sys.exit(f"{file}: {invalid.message}")
    print(json.dumps(msgspec.to_builtins(preview), indent=1))
    if not preview.students:
        sys.exit(f"{file}: " + _("No students were found. “skipped” says why, for each row."))


def _columns(words: list[str]) -> dict[str, int | None]:
    pairs = [word.partition("=") for word in words]
    if any(not sign or (index and as_number(index) is None) for _field, sign, index in pairs):
        raise Invalid(_("Give --column as FIELD=N, such as name=0, or as FIELD= for none."))
    return {field: as_number(index) for field, _sign, index in pairs}


def _names(words: list[str]) -> dict[int, str]:
    pairs = [word.partition("=") for word in words]
    if any(not name or as_number(row) is None for row, _sign, name in pairs):
        raise Invalid(_("Give --call as ROW=NAME, such as 3=Rae."))
    return {int(row): name for row, _sign, name in pairs}
