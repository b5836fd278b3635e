from collections.abc import Callable

from debrief.reports.document import Report
from debrief.reports.formats.csv import render_csv
from debrief.reports.formats.pdf import render_pdf

RENDERERS: dict[str, Callable[[Report], bytes]] = {"pdf": render_pdf, "csv": render_csv}
