from datetime import UTC, datetime, timedelta
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from backups import rotation
from backups.files import Backup, Occasion

START, DAY, MONTH = datetime(2027, 1, 4, 9, tzinfo=UTC), timedelta(days=1), timedelta(days=30)
GAPS = st.timedeltas(timedelta(minutes=1), 2 * DAY) | st.timedeltas(DAY, 50 * DAY)


def backup(made, occasion=Occasion.DAILY):
    return Backup(made, occasion, Path(str(made)))


@given(st.lists(st.tuples(GAPS, st.sampled_from(Occasion)), max_size=80))
def test_whenever_aside_runs_few_are_kept_and_none_for_over_thirty_days(runs):
    now, kept, landmarks = START, set(), set()
    for gap, occasion in runs:
        now += gap
        newest = backup(now, occasion)
        landmarks |= {newest} if occasion in rotation.LANDMARKS else set()
        kept = rotation.kept({*kept, newest}, now)
        assert newest in kept
        assert all(now - each.made < MONTH for each in kept)
        assert {each for each in landmarks if now - each.made < MONTH} <= kept
        assert len(kept - landmarks) <= 2 * rotation.DAYS + 5


def test_a_server_keeps_a_week_of_days_and_then_one_a_week():
    kept = set()
    for day in range(61):
        kept = rotation.kept({*kept, backup(START + day * DAY)}, START + day * DAY)
    assert sorted(60 - (each.made - START).days for each in kept) == [*range(7), 11, 18, 25]


def test_backups_made_after_a_slip_dont_displace_the_mornings():
    today = [backup(START + timedelta(minutes=minute), Occasion.ASKED) for minute in range(40)]
    assert rotation.kept(today, START + timedelta(hours=1)) == {today[0], today[-1]}


def test_a_clock_that_goes_back_years_deletes_nothing_for_a_week():
    real, wrong = backup(START), START - 9_000 * DAY
    since = [backup(wrong + day * DAY) for day in range(7)]
    assert real in rotation.kept([real, *since[:6]], since[5].made)
    assert real not in rotation.kept([real, *since], since[6].made)
