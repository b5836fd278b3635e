"""Decides whether a typed line raises a safeguarding concern. It will miss some."""

from collections.abc import Iterable

from sessions_app.screening import letters
from sessions_app.screening.engine import Finding, shipped
from sessions_app.screening.phrases import Phrases
from sessions_app.screening.reader import Passage

__all__ = ["Finding", "Screen"]


class Screen:
    """`names` are real people's, and `characters` the story's. Threads may share one."""

    def __init__(
        self,
        names: Iterable[str] = (),
        characters: Iterable[str] = (),
        safety_phrases: Iterable[str] = (),
        unkind_phrases: Iterable[str] = (),
    ) -> None:
        self._engine = shipped()
        self._names = self._engine.reader.names(names, characters)
        self._safety, self._unkind = Phrases(safety_phrases), Phrases(unkind_phrases)

    def check(self, text: str) -> Finding | None:
        sentences = letters.sentences(text)
        passages = list(self._engine.reader.passages(text, sentences, self._names))
        finding = self._engine.judge(passages)
        if finding and finding.kind == "safety":
            return finding
        if _has(self._safety, sentences, passages):
            return Finding("safety", "school")
        if not finding and _has(self._unkind, sentences, passages):
            return Finding("unkind", "school")
        return finding


def _has(phrases: Phrases, sentences: list[list[str]], passages: list[Passage]) -> bool:
    """As typed, or as mended."""
    return bool(phrases) and (
        phrases.found_in(token for sentence in sentences for token in sentence)
        or any(phrases.found_in(passage.words) for passage in passages)
    )
