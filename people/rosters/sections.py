"""The sections that a list names, where one cell may name several."""

import re
from collections.abc import Collection

from django.utils.translation import gettext as _


def no_section() -> str:
    return _("No section")


def sections_in(cell: str, column: Collection[str]) -> list[str]:
    """Some systems join a student's sections with "and", which may also be part of one's title."""
    found = []
    for listed in filter(None, re.split(r"\s*;\s*", cell)):
        found += _joined(listed, column) or [listed]
    return found


def _joined(text: str, column: Collection[str]) -> list[str]:
    parts = re.split(r",? and |, ", text)
    if " and " not in text:
        return []
    numbered = all(re.search(r"\D.*\d", part) for part in parts)
    if numbered or all(part in column for part in parts):
        return parts
    pairs = ((text[: joint.start()], text[joint.end() :]) for joint in re.finditer(" and ", text))
    return next((list(pair) for pair in pairs if all(half in column for half in pair)), [])
