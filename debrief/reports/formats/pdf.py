from pathlib import Path
from typing import Any

import msgspec
from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief.reports.document import Document

LAYOUT = Path(__file__).with_name("document.typ")
FONTS = Path(__file__).parent.parent / "fonts"


def render_pdf(document: Document, **options: Any) -> bytes:
    import typst  # here, so that a server that exports nothing never loads it

    data = {
        "doc": replace(document, sheets=[], data=None),
        "labels": {"fiction": _("Fiction, in role"), "aloud": _("Said aloud")},
    }
    # Text goes in as JSON and never as markup, so nothing that anyone typed can be run.
    pdf: bytes = typst.compile(
        str(LAYOUT),
        font_paths=[str(FONTS)],
        ignore_system_fonts=True,
        sys_inputs={"data": msgspec.json.encode(data).decode()},
        **options,
    )
    return pdf
