"""Loads the word classes, patterns and slang in data/."""

import tomllib
from pathlib import Path

import msgspec

from sessions_app.screening.patterns import Matcher, Pattern

DATA = Path(__file__).with_name("data")
LANGUAGES = ("en", "es")
HARMLESS = "harmless"


class _Words(msgspec.Struct, forbid_unknown_fields=True):
    innocent: str
    everyday_names: str
    slang: dict[str, str]
    classes: dict[str, str]


class Rulebook:
    def __init__(self) -> None:
        self.patterns: list[Pattern] = []
        self.slang: dict[str, tuple[str, ...]] = {}
        self.innocent: set[str] = set()
        self.everyday_names: set[str] = set()
        classes = {}
        for language in LANGUAGES:
            words = msgspec.toml.decode((DATA / language / "words.toml").read_bytes(), type=_Words)
            classes[language] = words.classes
            self.innocent.update(words.innocent.split())
            self.everyday_names.update(words.everyday_names.split())
            for meant, typed in words.slang.items():
                self.slang |= dict.fromkeys(typed.split(), tuple(meant.split("_")))
        # Unkind comes first so that f*** is read as the crude word, which is why it was starred.
        for kind in ("unkind", "safety", HARMLESS):
            for language in LANGUAGES:
                topics = tomllib.loads((DATA / language / f"{kind}.toml").read_text("utf-8"))
                self.patterns += [
                    Pattern(f"{kind} {topic}", language, line)
                    for topic, lines in topics.items()
                    for line in lines.splitlines()
                    if line and not line.startswith("#")
                ]
        self.matcher = Matcher(self.patterns, classes)
