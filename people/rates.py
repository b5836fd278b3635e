"""Limits on how often something may be tried."""

from collections import Counter
from dataclasses import dataclass, field

from django.core.cache import cache
from django.utils.translation import gettext as _

from people.refusals import TooFast


@dataclass(frozen=True)
class Rate:
    name: str
    per_minute: int

    def check(self, who: object) -> None:
        if cache.get(f"{self.name}:{who}", 0) >= self.per_minute:
            raise self._refusal()

    def count(self, who: object, tries: int = 1) -> None:
        key = f"{self.name}:{who}"
        try:
            total = cache.incr(key, tries)
        except ValueError:
            total = tries if cache.add(key, tries, timeout=60) else cache.incr(key, tries)
        if total > self.per_minute:
            raise self._refusal()

    def _refusal(self) -> TooFast:
        return TooFast(_("That was too many tries in a row. Wait a minute, then try again."))


@dataclass(frozen=True)
class CoarseRate(Rate):
    """Adds up twenty tries at a time, since telling Redis of each would slow every move."""

    STEP, REMEMBERED = 20, 20_000
    _untold: Counter[object] = field(default_factory=Counter)

    def count(self, who: object, tries: int = 1) -> None:
        if len(self._untold) > self.REMEMBERED:
            self._untold.clear()
        self._untold[who] += tries
        if self._untold[who] >= self.STEP:
            super().count(who, self.STEP)  # after a refusal, the next try comes here too
            del self._untold[who]

    def refund(self, who: object) -> None:
        self._untold[who] -= 1
