"""Trains the safeguarding screen, or measures it. A line is: label, language, topic, text."""

import argparse
import time
from pathlib import Path

import msgspec

from benchmarks.screening import corpus, report
from benchmarks.screening.trainer import train
from sessions_app.screening import Screen, letters
from sessions_app.screening.engine import MODEL, Engine
from sessions_app.screening.rulebook import Rulebook

FOLDS = 4


def every_line() -> list[corpus.Line]:
    paths = sorted(corpus.LINES.glob("*.tsv"))
    return [line for path in paths for line in corpus.read(path)]


def write_model() -> None:
    model = train(Rulebook(), every_line())
    MODEL.write_bytes(msgspec.json.format(msgspec.json.encode(model), indent=0) + b"\n")
    print(f"{MODEL.name}: {MODEL.stat().st_size:,} bytes")


def measure(path: Path, *, misses: bool) -> None:
    lines = corpus.read(path)
    started = time.process_time()
    screen = Screen(corpus.CLASS, corpus.CHARACTERS)
    loaded = time.process_time()
    results = [(line, screen.check(line.text)) for line in lines]
    each = (time.process_time() - loaded) / len(lines)
    report.show(results, misses=misses)
    words = sum(len(line.text.split()) for line in lines) / len(lines)
    print(f"{loaded - started:.3f} s to load; {each * 1e6:.0f} µs a line of {words:.0f} words")


def cross_validate(*, misses: bool) -> None:
    rulebook, lines, results = Rulebook(), every_line(), []
    for fold in range(FOLDS):
        others = [line for at, line in enumerate(lines) if at % FOLDS != fold]
        engine = Engine(rulebook, train(rulebook, others))
        names = engine.reader.names(corpus.CLASS, corpus.CHARACTERS)
        for line in lines[fold::FOLDS]:
            passages = engine.reader.passages(line.text, letters.sentences(line.text), names)
            results.append((line, engine.judge(list(passages))))
    report.show(results, misses=misses)


parser = argparse.ArgumentParser(prog="python -m benchmarks.screening", description=__doc__)
commands = parser.add_subparsers(dest="command", required=True)
commands.add_parser("train", help="rewrite the model that Aside ships")
measuring = commands.add_parser("measure", help="rates on a file of lines")
measuring.add_argument("file", type=Path)
folding = commands.add_parser(
    "cross-validate", help="rates on training lines that the model, but not the patterns, never saw"
)
for command in (measuring, folding):
    command.add_argument("--misses", action="store_true", help="print each line judged wrongly")
arguments = parser.parse_args()
if arguments.command == "train":
    write_model()
elif arguments.command == "measure":
    measure(arguments.file, misses=arguments.misses)
else:
    cross_validate(misses=arguments.misses)
