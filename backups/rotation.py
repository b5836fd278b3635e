"""Which of the backups that Aside made are kept."""

from collections.abc import Iterable
from datetime import datetime
from itertools import groupby
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from backups import files
from backups.files import Backup, Occasion

DAYS = 7  # on which Aside ran, however far apart
LANDMARKS = (Occasion.MIGRATION, Occasion.RESTORE, Occasion.DAMAGED)


def kept(backups: Iterable[Backup], now: datetime) -> set[Backup]:
    """A day's first stays as well as its last, so that one made after a slip can't displace it."""
    ordered = sorted(backups)
    young = [each for each in ordered if now - settings.BACKUPS_KEPT_FOR < each.made <= now]
    routine = [each for each in young if each.occasion not in LANDMARKS]
    days = [list(day) for _date, day in groupby(routine, lambda each: each.made.date())]
    weeks = groupby(routine, lambda each: each.made.isocalendar()[:2])
    # The clock was wrong either then or now. A week of backups since settles which.
    undated = [each for each in ordered if each.made > now and len(days) < DAYS]
    return {
        *(each for each in young if each.occasion in LANDMARKS),
        *(each for day in days[-DAYS:] for each in (day[0], day[-1])),
        *(next(week) for _number, week in weeks),
        *undated,
    }


def prune(folder: Path, *, spare_last: bool = True) -> None:
    files.discard_drafts(folder)
    found = files.made_in(folder)
    going = set(found) - kept(found, timezone.now())
    if going and spare_last:
        newest = files.backups_in(folder)[:1]
        if going == set(newest):  # all that could go is the last, so there is no need to read it
            return
        going -= {files.last_good(folder), *newest}
    for each in going:
        each.path.unlink(missing_ok=True)
