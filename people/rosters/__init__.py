"""Class lists: from a file or a paste, through a preview, to a group's students."""

from collections.abc import Collection, Mapping

from people.rosters.files import read_file, read_text
from people.rosters.preview import Preview, preview_of


def read_roster(
    source: bytes | str, columns: Mapping[str, int | None] = {}, keep: Collection[int] = ()
) -> Preview:
    """`columns` corrects which column is which, and `keep` names skipped rows that are students."""
    return preview_of(
        read_text(source) if isinstance(source, str) else read_file(source), columns, keep
    )
