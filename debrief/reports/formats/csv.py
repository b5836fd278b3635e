"""One row for each line of the log and each answer."""

import csv
import io
from collections.abc import Iterator, Mapping

from debrief.reports.document import Report, TableReport

COLUMNS = (
    "date", "group", "scenario", "table", "part", "line", "time", "scene", "phase", "move",
    "voice", "entered_by", "student", "summary", "prompt", "text", "text_is", "fate", "dice",
)  # fmt: skip

Row = Mapping[str, object]


def render_csv(report: Report) -> bytes:
    out = io.StringIO()
    writer = csv.DictWriter(out, COLUMNS)
    writer.writeheader()
    shared = {"date": report.held_at.date(), "group": report.group, "scenario": report.title}
    play = (row for table in report.tables for row in _play(report, table))
    for row in (*play, *_answers(report)):
        writer.writerow({column: _inert(value) for column, value in {**shared, **row}.items()})
    return out.getvalue().encode("utf-8-sig")  # Excel needs the byte-order mark for accents


def _inert(value: object) -> object:
    """Stops a spreadsheet from running someone's words as a formula."""
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value


def _play(report: Report, table: TableReport) -> Iterator[Row]:
    fates = {quote.line: quote.note for passage in table.transcript for quote in passage.quotes}
    for line in table.log:
        yield {
            "table": table.number,
            "part": "play" if line.move else "clock",
            "line": line.number,
            "time": f"{line.at.astimezone(report.held_at.tzinfo):%H:%M:%S}",
            "scene": line.scene,
            "move": line.move,
            "voice": line.seat,
            "entered_by": line.entered_by,
            "summary": line.summary,
            "text": line.text,
            "text_is": "fiction, in role" if line.text else "",
            "fate": fates.get(line.number),
            "dice": "; ".join(f"{roll.seat} {roll.total}" for roll in line.rolls),
        }


def _answers(report: Report) -> Iterator[Row]:
    for phase in report.phases:
        for prompt in phase.prompts:
            for answer in prompt.answers:
                yield {
                    "table": prompt.table,
                    "part": "debrief",
                    "phase": phase.title,
                    "entered_by": report.facilitator if answer.scribed else answer.name,
                    "student": answer.name,
                    "prompt": prompt.text,
                    "text": answer.text,
                    "text_is": "scribed answer" if answer.scribed else "own answer",
                }
