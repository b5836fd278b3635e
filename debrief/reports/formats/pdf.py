from pathlib import Path
from typing import Any

import msgspec
from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief.reports.document import Document
from debrief.reports.formats.direction import marked

LAYOUT = Path(__file__).with_name("document.typ")
FONTS = Path(__file__).parent.parent / "fonts"


def render_png(svg: str) -> bytes:
    """For Word, which takes no SVG through python-docx."""
    source = b"""
        #set page(width: auto, height: auto, margin: 0pt)
        #image(bytes(sys.inputs.svg), width: 170mm)
    """
    return _compile(source, {"svg": svg}, format="png", ppi=200)


def render_pdf(document: Document, **options: Any) -> bytes:
    data = {
        "doc": _with_marks(msgspec.to_builtins(replace(document, sheets=[], data=None))),
        "labels": {"fiction": _("Fiction, in role"), "aloud": _("Said aloud")},
    }
    # Text goes in as JSON and never as markup, so nothing that anyone typed can be run.
    return _compile(str(LAYOUT), {"data": msgspec.json.encode(data).decode()}, **options)


def _with_marks(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: each if key == "svg" else _with_marks(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_with_marks, value)]
    return marked(value) if isinstance(value, str) else value


def _compile(source: Any, inputs: dict[str, str], **options: Any) -> bytes:
    import typst  # here, so that a server that exports nothing never loads it

    made: bytes = typst.compile(
        source, font_paths=[str(FONTS)], ignore_system_fonts=True, sys_inputs=inputs, **options
    )
    return made
