"""A document as bytes, for one that has to be kept exactly as it was."""

import zlib

import msgspec

from debrief.reports import document as parts
from debrief.reports.document import Document


class _Kept(Document, frozen=True):
    blocks: list[  # type: ignore[assignment]
        parts.Heading | parts.Text | parts.Figures | parts.Grid | parts.Chart | parts.Graph
        | parts.Quotes | parts.NewPage
    ]  # fmt: skip


def pack(document: Document) -> bytes:
    return zlib.compress(msgspec.json.encode(document))


def unpack(content: bytes | memoryview) -> Document:
    return msgspec.json.decode(zlib.decompress(content), type=_Kept)
