import io
from collections.abc import Callable, Sequence
from datetime import datetime, time
from typing import Any

from django.utils.translation import gettext as _

from debrief.reports import document as blocks
from debrief.reports.document import Cell, Document
from debrief.reports.formats import direction
from debrief.reports.formats.pdf import render_png

INK, SOFT, ACCENT = "2B2622", "675D54", "A8431F"
BAR_LENGTH = 24
# Each style's size in points, colour and whether it is bold.
STYLES = {
    "Normal": (10, INK, False),
    "Title": (26, INK, True),
    "Heading 1": (15, INK, True),
    "Heading 2": (11.5, ACCENT, True),
    "Caption": (9, SOFT, False),
    "Quote": (9.5, INK, False),
    "Footer": (8, SOFT, False),
}


class Writer:
    def __init__(self, document: Document) -> None:
        import docx  # here, so that a server that exports nothing never loads it
        from docx.shared import Mm, Pt, RGBColor

        self.file = docx.Document()
        # Looked up once: by name, finding a style takes longer than writing its paragraph.
        self.styles: dict[str, Any] = {name: self.file.styles[name] for name in STYLES}
        for name, (size, colour, bold) in STYLES.items():
            font, spacing = self.styles[name].font, self.styles[name].paragraph_format
            font.name, font.size, font.bold, font.italic = "Calibri", Pt(size), bold, False
            font.color.rgb = RGBColor.from_string(colour)
            font.cs_bold, font.cs_italic = bold, False
            _size_every_script(font.element.rPr)
            spacing.space_after, spacing.line_spacing = Pt(4), 1
        self.styles["Quote"].paragraph_format.left_indent = Mm(6)
        self.accent, self.mm = RGBColor.from_string(ACCENT), Mm
        page = self.file.sections[0]
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
        page.footer.paragraphs[0].text = document.footer
        about = self.file.core_properties
        about.title, about.author = document.title or document.kind, document.author
        about.comments = ""
        about.created = about.modified = datetime.combine(document.day, time())
        self.page_break = False

    def paragraph(self, text: str = "", style: str = "Normal", **font: Any) -> Any:
        paragraph = self.file.add_paragraph()
        paragraph._p.style = self.styles[style].style_id
        if self.page_break:
            paragraph.paragraph_format.page_break_before, self.page_break = True, False
        _fill(paragraph, text, **font)
        return paragraph

    def table(
        self,
        rows: Sequence[Sequence[Cell]],
        widths: Sequence[float],
        font: Callable[[int, int], dict[str, Any]],
    ) -> None:
        """`font` styles the cell in a column and row."""
        table = self.file.add_table(0, len(widths))
        table.autofit = False
        for column, width in zip(table.columns, widths, strict=True):
            column.width = self.mm(175 * width / sum(widths))
        for y, row in enumerate(rows):
            for x, (cell, value) in enumerate(zip(table.add_row().cells, row, strict=True)):
                _fill(cell.paragraphs[0], "" if value is None else str(value), **font(x, y))

    def write(self, block: blocks.Block) -> None:
        match block:
            case blocks.Heading(text, level):
                self.paragraph(text, f"Heading {level}")
            case blocks.Text(text, "strong"):
                self.paragraph(text, bold=True).paragraph_format.keep_with_next = True
            case blocks.Text(text, style):
                paragraph = self.paragraph(text, "Caption" if style == "quiet" else "Normal")
                paragraph.paragraph_format.keep_with_next = style == "lead"
            case blocks.Figures(figures):
                rows = [
                    [getattr(each, part) for each in figures] for part in ("label", "value", "note")
                ]
                large = {"bold": True, "colour": self.accent, "size": self.mm(5.6)}
                self.table(rows, [1] * len(figures), lambda _x, y: large if y == 1 else {})
            case blocks.Grid(rows, columns):
                self.grid(rows, columns)
            case blocks.Chart(bars=bars):
                most = max(1, *(bar.count for bar in bars))
                lines = [(b.label, b.count, "█" * round(BAR_LENGTH * b.count / most)) for b in bars]
                self.table(
                    lines, [7, 1, 8], lambda x, _y: {"colour": self.accent} if x == 2 else {}
                )
            case blocks.Quotes(quotes):
                for quote in quotes:
                    paragraph = self.paragraph(style="Quote")
                    _append(paragraph, f"{quote.number or ''} {quote.label}".lstrip(), bold=True)
                    paragraph.add_run("  ")
                    _append(paragraph, quote.text or _("Said aloud"), strike=quote.struck)
                    if quote.note:
                        _append(paragraph, f"  {quote.note}", colour=self.accent)
                self.paragraph(_("Fiction, in role"), "Caption").alignment = 2
            case blocks.Graph(svg, alt):
                run = self.paragraph().add_run()
                picture = run.add_picture(io.BytesIO(render_png(svg)), width=self.mm(170))
                picture._inline.docPr.set("descr", alt)
            case blocks.NewPage():
                self.page_break = True

    def grid(self, rows: Sequence[Sequence[Cell]], columns: Sequence[str]) -> None:
        lines = [columns, *rows] if columns else rows
        widths = [
            min(max(len(str(cell)) for cell in cells), 40) + 3 for cells in zip(*lines, strict=True)
        ]
        if columns:
            self.table(lines, widths, lambda _x, y: {"bold": y == 0})
        else:
            self.table(lines, [1, 4], lambda x, _y: {"bold": x == 0})


def _fill(paragraph: Any, text: str, **font: Any) -> None:
    """With words that have the paragraph to themselves, and so decide which way it runs."""
    if direction.runs_leftwards(text):
        properties = paragraph._p.get_or_add_pPr()
        properties.insert_element_before(_element("w:bidi"), "w:spacing", "w:ind", "w:jc")
    _add_runs(paragraph, direction.stretches(text), **font)


def _append(paragraph: Any, text: str, **font: Any) -> None:
    """Words that share a left-to-right paragraph, and must not draw in what follows them."""
    _add_runs(paragraph, direction.stretches(text), **font)
    if direction.runs_leftwards(text):
        paragraph.add_run(direction.LEFT_MARK)


def _add_runs(
    paragraph: Any,
    stretches: Sequence[direction.Stretch],
    *,
    bold: bool = False,
    strike: bool = False,
    colour: Any = None,
    size: Any = None,
) -> None:
    for text, leftwards in stretches:
        font = paragraph.add_run(text).font
        if bold:
            font.bold = font.cs_bold = True
        if strike:
            font.strike = True
        if colour:
            font.color.rgb = colour
        if size:
            font.size = size
        if leftwards:
            font.rtl = True


def _size_every_script(properties: Any) -> None:
    """Word keeps a second size for Arabic and Hebrew, which python-docx doesn't set."""
    for old in properties.xpath("w:szCs"):
        properties.remove(old)
    second = _element("w:szCs")
    second.attrib.update(properties.sz.attrib)
    properties.sz.addnext(second)


def _element(tag: str) -> Any:
    from docx.oxml.parser import OxmlElement

    return OxmlElement(tag)


def render_docx(document: Document) -> bytes:
    writer = Writer(document)
    if document.title:
        writer.paragraph(document.kind, "Caption")
        writer.paragraph(document.title, "Title")
        writer.paragraph(document.byline, "Caption")
    for block in document.blocks:
        writer.write(block)
    out = io.BytesIO()
    writer.file.save(out)
    return out.getvalue()
