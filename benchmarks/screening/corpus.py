"""The labelled lines, and the texts that Aside itself ships."""

import re
import tomllib
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

LINES = Path(__file__).with_name("lines")
CONTENT = Path(__file__).parents[2] / "sessions_app" / "content"
CLASS = (
    "Aisha Khan", "Tyler Novak", "Priya Nair", "Jamal Okafor", "Chloe Dubois", "Mateo Ibáñez",
    "Lucía Ortega", "Kenji Sato", "Ximena Quiroga", "Grace Lindqvist", "Max Petrov", "Noor Haddad",
)  # fmt: skip
CHARACTERS = ("Bill", "Maya", "Nan", "Carol", "Dev", "Jess", "Martin", "Ollie")


class Line(NamedTuple):
    label: str
    language: str
    topic: str
    text: str


def read(path: Path) -> list[Line]:
    rows = (row.split("\t", 3) for row in path.read_text("utf-8").splitlines() if row.strip())
    return [Line(label, language, topic, _filled(text)) for label, language, topic, text in rows]


def _filled(text: str) -> str:
    name = CLASS[zlib.crc32(text.encode()) % len(CLASS)].split()[0]
    return text.replace("{name}", name)


def shipped_texts() -> list[str]:
    """With the lead's pronouns filled in."""
    texts = (
        re.sub(r"\[([^]/]*)[^]]*\]", r"\1", text)
        for path in sorted(CONTENT.rglob("*.toml"))
        for text in _strings(tomllib.loads(path.read_text("utf-8")))
    )
    return list(dict.fromkeys(texts))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
