from datetime import datetime, timedelta

from msgspec import Struct


class Countdown(Struct, frozen=True, omit_defaults=True):
    """Running towards `ends_at`, or paused with `left` seconds to go. It runs on past zero."""

    ends_at: datetime | None = None
    left: float | None = None

    @classmethod
    def of(cls, seconds: float, now: datetime, *, paused: bool = False) -> "Countdown":
        return cls(left=seconds) if paused else cls(now + timedelta(seconds=seconds))

    @property
    def paused(self) -> bool:
        return self.left is not None

    def remaining(self, now: datetime) -> float:
        return (self.ends_at - now).total_seconds() if self.ends_at else self.left or 0.0

    def ran_out(self, now: datetime) -> bool:
        return self.ends_at is not None and self.ends_at <= now

    def held(self, paused: bool, now: datetime) -> "Countdown":
        return self.of(self.remaining(now), now, paused=paused)

    def shifted(self, by: timedelta) -> "Countdown":
        return Countdown(self.ends_at and self.ends_at + by, self.left)

    def extended(self, seconds: float, now: datetime) -> "Countdown":
        """In overtime, five more minutes means five from now."""
        return self.of(max(self.remaining(now), 0) + seconds, now, paused=self.paused)
