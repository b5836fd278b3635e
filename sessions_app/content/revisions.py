"""Keeps an older copy of a scenario or framework from being saved over a newer one."""

import hashlib
from collections.abc import Mapping
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from people.refusals import Refused


def revision_of(content: msgspec.Struct) -> str:
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:16]


def revise(
    row: Any, stored: msgspec.Struct, data: Mapping[str, object], revision: str | None
) -> None:
    """`revision` is the one that the change was made from, if the caller knows.

    A change that is sent twice is not stale, since the second changes nothing.
    """
    if msgspec.json.encode(data) == msgspec.json.encode(row.data):
        return
    if revision not in (None, revision_of(stored)):
        message = _("This was changed somewhere else after you opened it, so nothing was saved.")
        raise Refused(message, "stale")
    row.data = data
    row.save()
