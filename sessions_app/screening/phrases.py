"""A school's own phrases, which are plain text."""

from collections.abc import Iterable

from sessions_app.screening.letters import EDGE, STRETCHED, squeeze, tokens, unleet


class Phrases:
    """Matches whole words, wherever the spaces between them fall."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._whole = {"".join(map(_plain, tokens(phrase))) for phrase in phrases} - {""}
        self._squeezed = {squeeze(phrase) for phrase in self._whole}
        self._starts = {key[:end] for key in self._squeezed for end in range(1, len(key) + 1)}
        self._longest = max(map(len, self._whole), default=0)

    def __bool__(self) -> bool:
        return bool(self._whole)

    def found_in(self, words: Iterable[str]) -> bool:
        plain = [_plain(word) for word in words if word != EDGE]
        for start in range(len(plain)):
            run = ""
            for word in plain[start : start + self._longest]:
                run += word
                if (key := squeeze(run)) not in self._starts:
                    break
                if run in self._whole or (key in self._squeezed and STRETCHED.search(run)):
                    return True
        return False


def _plain(token: str) -> str:
    # A lone digit may be one letter of a spaced-out word. Longer numbers stay as they are.
    return unleet(f"{token}x")[:-1] if len(token) == 1 else unleet(token).strip("*")
