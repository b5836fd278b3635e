"""A session report as rows. Column names are for programs, so they are not translated."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict

from debrief import kinds
from debrief.reports.building import Report, TableReport
from debrief.reports.document import Cell, Figure, Sheet
from debrief.tallying import uncharted_hands
from debrief.views import AnswerView, PromptView

Row = dict[str, Cell]


def session_sheets(report: Report) -> list[Sheet]:
    about: dict[str, Cell] = {
        "date": f"{report.held_at:%Y-%m-%d %H:%M}",
        **{
            f"date_{day}": f"{each.starts_at:%Y-%m-%d %H:%M}"
            for day, each in enumerate(report.meetings[1:], start=2)
        },
        "group": report.group,
        "scenario": report.title,
        "skills": ", ".join(report.skills),
        "notice": report.fiction_notice,
    }
    summary: list[Row] = [{"label": label, "text": text} for label, text in about.items()]
    summary.append({"label": "withheld", "number": report.withheld})
    asked = [("", prompt) for prompt in report.lobby]
    asked += [(phase.title, prompt) for phase in report.phases for prompt in phase.prompts]
    people = [asdict(person) for person in report.people]
    return [
        Sheet("summary", [*summary, *figure_rows([*report.figures, *report.comfort])]),
        Sheet(
            "people",
            [{k: v for k, v in p.items() if k not in ("participant", "present")} for p in people],
        ),
        Sheet(
            "debrief", [row for phase, prompt in asked for row in _answers(report, phase, prompt)]
        ),
        Sheet("tallies", [row for phase, prompt in asked for row in _tallies(phase, prompt)]),
        Sheet("play", [row for table in report.tables for row in _play(report, table)]),
    ]


def figure_rows(figures: Sequence[Figure]) -> list[Row]:
    return [{"label": each.label, "number": each.number, "text": each.note} for each in figures]


def _answers(report: Report, phase: str, prompt: PromptView) -> Iterator[Row]:
    scale = prompt.kind in kinds.SCALES
    for answer in prompt.answers if scale else prompt.given:
        yield {
            "phase": phase,
            "table": answer.table,
            "prompt": answer.question,
            "name": answer.name,
            "text": None if scale else answer.text,
            "number": int(answer.text) if scale and answer.text else None,
            "text_is": _whose(answer),
            "date": str(report.day_of(answer) or ""),
        }


def _whose(answer: AnswerView) -> str:
    if answer.scribed or answer.unnamed:
        return "scribed answer" if answer.scribed else "unnamed answer"
    return "own answer" if answer.participant else "table answer"


def _tallies(phase: str, prompt: PromptView) -> Iterator[Row]:
    numbers: list[tuple[str, Cell]] = [(bar.label, bar.count) for bar in prompt.tally]
    if prompt.kind in kinds.SCALES:
        numbers += [("mean", prompt.mean), ("n", prompt.count)]
    if numbers and prompt.repeats:
        numbers.append(("repeats", prompt.repeats))
    for label, number in numbers:
        yield {"phase": phase, "prompt": prompt.common, "label": label, "number": number}
    for key, bars in uncharted_hands(prompt).items():
        for bar in bars:
            question, label = prompt.asking(key).text, f"hands: {bar.label}"
            yield {"phase": phase, "prompt": question, "label": label, "number": bar.count}


def _play(report: Report, table: TableReport) -> Iterator[Row]:
    quotes = (quote for passage in table.transcript for quote in passage.quotes)
    fates = {quote.line: quote.note for quote in quotes if quote.kind == "thought"}
    for line in table.log:
        yield {
            "table": table.number,
            "line": line.number,
            "time": f"{line.at.astimezone(report.held_at.tzinfo):%H:%M:%S}",
            "scene": line.scene,
            "move": line.move,
            "voice": line.seat,
            "entered_by": line.entered_by,
            "summary": line.summary,
            "text": line.text,
            "text_is": "fiction, in role" if line.text and not line.hidden else "",
            "fate": fates.get(line.number),
            "dice": "; ".join(f"{roll.seat} {roll.total}" for roll in line.rolls),
            "date": f"{line.at.astimezone(report.held_at.tzinfo):%Y-%m-%d}",
        }
