"""What a person with a stopwatch and a register would write down. It knows nothing of Aside."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

MINUTE = timedelta(minutes=1)


@dataclass
class Tick:
    at: datetime
    minutes: int
    doing: str  # "play", "debrief" or "paused"
    here: set[str]


@dataclass
class Stay:
    start: datetime
    end: datetime
    minutes: int


@dataclass
class Met:
    start: datetime
    session: object = None
    number: int = 0
    play: int = 0
    debrief: int = 0
    debriefed: bool | None = False
    voided: bool = False
    stays: dict[str, Stay] = field(default_factory=dict)

    @property
    def end(self):
        return max((stay.end for stay in self.stays.values()), default=self.start)

    def minutes(self, name):
        return max(self.stays[name].minutes, 1) if name in self.stays else 0

    def count(self, ticks):
        for tick in (tick for tick in ticks if tick.here):
            self.play += tick.minutes * (tick.doing == "play")
            self.debrief += tick.minutes * (tick.doing == "debrief")
            for name in tick.here:
                stay = self.stays.setdefault(name, Stay(tick.at, tick.at, 0))
                stay.end, stay.minutes = (
                    tick.at + tick.minutes * MINUTE,
                    stay.minutes + tick.minutes,
                )

    def move(self, by):
        self.start += by
        for stay in self.stays.values():
            stay.start, stay.end = stay.start + by, stay.end + by

    def correct(self, name, minutes):
        if minutes == self.minutes(name):
            return
        last, before, was = self.end, self._longest(), self.stays.pop(name, None)
        if minutes:
            start, end = (was.start, was.end) if was else (self.start, self.start)
            if minutes < (was.minutes if was else 0) or end - start < minutes * MINUTE:
                start = max(self.start, min(start, last - minutes * MINUTE))
                end = start + minutes * MINUTE
            self.stays[name] = Stay(start, end, minutes)
        longer = self._longest() - before
        if longer < 0:
            longer = max(longer, min(self._longest() - self.play - self.debrief, 0))
        if self.debrief or self.number:
            self.debrief, longer = max(self.debrief + longer, 0), min(self.debrief + longer, 0)
        self.play = max(self.play + longer, 0)
        self.start = min((stay.start for stay in self.stays.values()), default=self.start)

    def _longest(self):
        return max((stay.minutes for stay in self.stays.values()), default=0)
