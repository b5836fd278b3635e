"""Limits on how often something may be tried."""

from dataclasses import dataclass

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

    def count(self, who: object) -> None:
        key = f"{self.name}:{who}"
        try:
            tries = cache.incr(key)
        except ValueError:
            tries = 1 if cache.add(key, 1, timeout=60) else cache.incr(key)
        if tries > self.per_minute:
            raise self._refusal()

    def _refusal(self) -> TooFast:
        return TooFast(_("That was too many tries in a row. Wait a minute, then try again."))
