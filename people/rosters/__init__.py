"""Class lists: from a file or a paste, through a preview, to a group's students."""

from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _

from people.refusals import Invalid
from people.rosters.files import read_file, read_text
from people.rosters.preview import Corrections, Preview, preview_of

__all__ = ["Corrections", "read_roster"]
AS_FOUND = Corrections()


def read_roster(
    content: bytes | str, corrections: Corrections = AS_FOUND, today: date | None = None
) -> Preview:
    """`today` is the school's, and decides which enrolments have ended."""
    if isinstance(content, str):
        source = read_text(content)
    else:
        source = read_file(content, corrections.sheet, today or timezone.localdate())
    if corrections.sheet not in ("", source.sheet):
        raise Invalid(_("There is no sheet called “%s”.") % corrections.sheet[:100], "sheet")
    return preview_of(source, corrections)
