"""Finds students' names in free text. A nickname or a description will get past it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]")
_START = r"(?:(?<![^\W\d_])|(?<=\b[وبلفك])|(?<=\b[ובלשמ]))"  # Arabic and Hebrew join “and”, “to”…
_END = r"(?![^\W\d_])"
_HAN_OR_HANGUL = re.compile("[\u4e00-\u9fff\uac00-\ud7af]{3,4}")
_STROKED = str.maketrans("łøđðıħ’", "loddih'")  # these have no accent to take off
# Names that are also everyday words. In lower case they are taken to be the word.
EVERYDAY = frozenset(
    """
    an art bell best bill black brown chance day do faith go good grace green hall he her hope joy
    king long love mark may my no page park price rose so to white will young
    """.split()  # noqa: SIM905
)


class Finder:
    """Any whole name or part of one, with or without its capitals and accents."""

    def __init__(self, names: Iterable[str], *, but: Iterable[str] = ()) -> None:
        wanted = _spellings(names) - _spellings(but)
        # Scripts that put no spaces between words give a name no edges to find.
        patterns = (
            re.escape(name) if _UNSPACED.search(name) else rf"{_START}{re.escape(name)}{_END}"
            for name in sorted(wanted, key=len, reverse=True)
        )
        self._pattern = re.compile("|".join(patterns) or "(?!)")

    def found_in(self, text: str) -> list[str]:
        text = unicodedata.normalize("NFC", text)
        return list(dict.fromkeys(text[start:end] for start, end in self._spans(text)))

    def replace(self, text: str, instead: str) -> str:
        text = unicodedata.normalize("NFC", text)
        for start, end in reversed(list(self._spans(text))):
            text = text[:start] + instead + text[end:]
        return text

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        for match in self._pattern.finditer(_plain(text)):
            if text[match.start() : match.end()] not in EVERYDAY:
                yield match.span()


def words_of(name: str) -> set[str]:
    """For comparing names whatever their order, capitals and accents."""
    return set(
        re.findall(r"[^\s,.()-]+", _plain(unicodedata.normalize("NFC", name)).replace("'", ""))
    )


def spelling(name: str, preferred_name: str) -> str:
    """What a search narrows students down by. The name's words come first, in order."""
    return f" {' '.join([*sorted(words_of(name)), *sorted(words_of(preferred_name))])} "


def _spellings(names: Iterable[str]) -> set[str]:
    whole = {_plain(name) for name in names}
    parts = {part for name in whole for part in re.split(r"[\s-]+", name)}
    parts |= {part[-2:] for part in parts if _HAN_OR_HANGUL.fullmatch(part)}  # the given name
    parts |= {part.replace("'", "") for part in parts}
    return {name for name in whole | parts if len(name.strip(".()0123456789")) > 1}


def _plain(text: str) -> str:
    """Letter for letter, so that a place in the result is the same place in the text."""
    if text.isascii():
        return text.lower()
    return "".join(
        unicodedata.normalize("NFD", letter.lower())[0] if letter < "\u2000" else letter
        for letter in text
    ).translate(_STROKED)
