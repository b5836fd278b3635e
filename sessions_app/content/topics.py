"""Finds a word or phrase in a scenario: “war” in “wars”, but not in “awkward”."""

import re
from functools import lru_cache

from people.text import folded
from sessions_app.content.personalising import texts_of
from sessions_app.content.scenario import Scenario

# Thai, Chinese and Japanese put no spaces between words, so each character counts as one.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|'(?=\w))+")
# English endings, and what a word might have been without one.
_ENDINGS = [
    (re.compile(ending), stem)
    for ending, stem in (
        (r"(.+)'s", r"\1"),
        (r"(..+[^s])s", r"\1"),
        (r"(.+(?:[osxz]|[cs]h))es", r"\1"),
        (r"(..+)ie[sd]", r"\1y"),
        (r"(.+)ying", r"\1ie"),
        (r"(.+?)(?:ed|ing)", r"\1e"),
        (r"(.+([^aeiou]))\2(?:ed|ing)", r"\1"),
        # “Car” would double its last letter, so “cared” is not from it.
        (r"(?![^aeiou]*[aeiou][^aeiouwxy](?:ed|ing)$)(...+)(?:ed|ing)", r"\1"),
    )
]


def mentions(scenario: Scenario, topic: str) -> bool:
    wanted = _words(topic)
    tags = {scenario.id, scenario.edition, *scenario.skills}  # which nobody at a table reads
    return bool(wanted) and any(
        all(one & other for one, other in zip(wanted, words[start:], strict=False))
        for words in (_words(text) for text in texts_of(scenario) if text not in tags)
        for start in range(len(words) - len(wanted) + 1)
    )


@lru_cache(maxsize=4096)
def _words(text: str) -> list[set[str]]:
    return [_forms(word.lstrip("'")) for word in _WORD.findall(folded(text))]


@lru_cache(maxsize=8192)
def _forms(word: str) -> set[str]:
    found = ((ending.fullmatch(word), stem) for ending, stem in _ENDINGS)
    return {word, *(match.expand(stem) for match, stem in found if match)}
