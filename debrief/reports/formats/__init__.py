from collections.abc import Callable

import msgspec

from debrief.reports.document import Document
from debrief.reports.formats.csv import render_csv
from debrief.reports.formats.docx import render_docx
from debrief.reports.formats.pdf import render_pdf
from debrief.reports.formats.xlsx import render_xlsx

RENDERERS: dict[str, Callable[[Document], bytes]] = {
    "pdf": render_pdf,
    "docx": render_docx,
    "xlsx": render_xlsx,
    "csv": render_csv,
    "json": lambda document: msgspec.json.format(msgspec.json.encode(document.data)),
}
