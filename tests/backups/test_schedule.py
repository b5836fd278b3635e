import shutil
import threading
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from backups import administration, files, postgresql, removals, schedule, second_folder, snapshots
from people import groups
from people.models import Action, AuditEntry, Role
from records.models import Scrub
from records.oversight import departures, scrubbing
from tests.cast import PASSWORD, make_colleague, make_staff
from tests.records.test_erasure import erase

HOUR, DAY = 3_600, 86_400


@pytest.fixture
def wait(time_machine):
    time_machine.move_to(datetime(2027, 3, 1, 20, tzinfo=UTC), tick=True)  # 14:00 in Chicago
    return time_machine.shift


def holding(name, *folders):
    paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in paths if name.encode() in path.read_bytes()]


def choose(keeper, folder):
    administration.choose_second_folder(keeper, folder=str(folder), password=PASSWORD)
    return next(folder.glob("Aside backups *"))


def test_nothing_is_made_before_there_is_an_account(db):
    schedule.tend_now()
    assert files.latest() is None


def test_one_is_made_on_each_local_day_that_aside_runs_at_whatever_hour(wait, teacher):
    counts = []
    for hours in (0, 5, 12):  # 14:00, then 19:00, which is tomorrow in UTC, then 07:00
        wait(hours * HOUR)
        schedule.tend_now()
        counts.append(len(files.backups_in(files.home())))
    assert counts == [1, 1, 2]
    assert files.is_sound(files.latest().path)
    assert AuditEntry.objects.filter(action=Action.BACKUP).count() == 2


def test_a_copy_that_fails_its_check_doesnt_count_and_is_tried_again(wait, teacher, monkeypatch):
    def cut_short(*paths):
        paths[-1].write_bytes(b"SQLite format 3\0")

    with monkeypatch.context() as patch:
        patch.setattr(snapshots, f"_from_{connection.vendor}", cut_short)
        schedule.tend_now()
    assert list(files.home().iterdir()) == []
    assert administration.warning(teacher) == "The last backup failed."
    assert "failed its check" in administration.status(teacher).problem
    assert schedule.due() is None
    wait(16 * 60)
    schedule.tend_now()
    assert (bool(files.latest()), administration.warning(teacher)) == (True, "")


def test_a_backup_never_fills_the_disk_nor_costs_the_last_good_one(wait, teacher, monkeypatch):
    schedule.tend_now()
    good = files.latest()
    wait(DAY)
    rotten = files.new_path(files.Occasion.DAILY)
    rotten.write_bytes(good.path.read_bytes()[:50_000])
    monkeypatch.setattr(files, "SPARE_ROOM", 10**18)
    wait(40 * DAY)
    schedule.tend_now()
    assert "No space left" in administration.status(teacher).problem
    assert files.last_good(files.home()) == good


def test_an_erased_student_is_gone_from_every_folder_after_thirty_days(wait, teacher, drive):
    groups.create_group(teacher, name="Sample", names="Quillon Zephyrine\nBen Sample")
    (drive.parent / "earlier").mkdir()
    earlier = choose(teacher, drive.parent / "earlier")
    schedule.tend_now()
    second = choose(teacher, drive)
    upgrade = snapshots.back_up_at_home(files.Occasion.MIGRATION)
    schedule.tend_now()
    for folder in (files.home(), second):  # as when a laptop is switched off part-way
        (folder / f"{files.DRAFT}x").mkdir()
        shutil.copy(upgrade, folder / f"{files.DRAFT}x/draft")
    others = [
        files.home() / "mine.sqlite3",
        second / f"copy of {upgrade.name}",
        drive / upgrade.name,
    ]
    for path in others:
        path.write_text("Not Aside’s to delete")
    assert all(holding("Zephyrine", folder) for folder in (files.home(), earlier, second))

    erase(teacher, "Quillon Zephyrine")
    scrubbing.scrub()
    schedule.tend_now()
    assert files.latest().occasion == files.Occasion.ERASURE
    assert removals.read(second / removals.FILE_NAME).students == removals.read().students != set()
    assert b"Sample" not in removals.path().read_bytes()
    wait(29 * DAY)
    schedule.tend_now()
    assert upgrade.exists()
    wait(DAY)
    schedule.tend_now()
    assert holding("Zephyrine", files.home(), drive.parent) == []
    assert holding("Ben Sample", second)
    assert all(path.exists() for path in others)
    assert not earlier.exists()


def test_an_unplugged_drive_is_said_plainly_and_caught_up_with(wait, teacher, drive):
    second = choose(teacher, drive)
    schedule.tend_now()
    second.rename(drive.parent / "in a pocket")
    for days, warning in ((1, ""), (7, "The second folder has no recent backup.")):
        wait(days * DAY)
        schedule.tend_now()
        assert "Plug its drive in" in administration.status(teacher).second_problem
        assert administration.warning(teacher) == warning
    assert list(drive.iterdir()) == []
    (drive.parent / "in a pocket").rename(second)
    schedule.tend_now()
    status = administration.status(teacher)
    assert (status.second_problem, status.second_copy) == ("", status.last_good)
    assert (second / files.latest().path.name).read_bytes() == files.latest().path.read_bytes()


@pytest.mark.parametrize("change", ["deactivated", "another organisation"])
def test_copying_stops_when_whoever_chose_the_folder_may_no_longer(teacher, drive, change):
    second, admin = choose(teacher, drive), make_colleague(teacher, "admin", Role.ADMIN)
    if change == "deactivated":
        departures.set_active(admin, teacher.pk, False)
    else:
        make_staff("stranger")
    schedule.tend_now()
    assert files.latest()
    assert files.made_in(second) == []
    assert "Copying has stopped" in administration.status(admin).second_problem


def test_a_drive_that_hangs_holds_up_neither_the_task_nor_the_next_backup(teacher, monkeypatch):
    hanging, released = threading.Event(), threading.Event()
    monkeypatch.setattr(second_folder, "tend", lambda: hanging.set() or released.wait(120))
    try:
        schedule.tend()
        assert hanging.wait(120)
        administration.ask_for_one(teacher)
        schedule.tend_now()
        assert [each.occasion for each in files.backups_in(files.home())] == ["asked-for", "daily"]
    finally:
        released.set()
        for thread in threading.enumerate():
            if thread.name == "backups":
                thread.join()


def test_migrating_a_file_never_touches_the_live_database(db, django_assert_num_queries):
    """A backup of PostgreSQL runs every migration, on the file that it then fills."""
    postgresql.empty_file.cache_clear()
    with django_assert_num_queries(0):
        assert b"people_staff" in postgresql.empty_file()


def test_a_rewrite_gives_way_to_a_backup_and_doesnt_keep_writers_waiting(teacher):
    reading, released = threading.Event(), threading.Event()

    def read_slowly():
        with connection.cursor() as cursor:
            cursor.execute("BEGIN")
            cursor.execute("SELECT count(*) FROM people_staff")
            reading.set()
            released.wait(120)
        connection.close()

    Scrub.objects.create()
    reader = threading.Thread(target=read_slowly)
    reader.start()
    try:
        assert reading.wait(120)
        with CaptureQueriesContext(connection) as queries:
            scrubbing.scrub()
        assert reader.is_alive()
        assert scrubbing.is_pending()
        assert "VACUUM" not in [query["sql"] for query in queries]
    finally:
        released.set()
        reader.join()
    scrubbing.scrub()
    assert not scrubbing.is_pending()


def test_the_second_folders_record_outlasts_the_loss_of_the_first(teacher, drive):
    groups.create_group(teacher, name="Sample", names="Quillon Zephyrine\nBen Sample")
    second = choose(teacher, drive)
    erase(teacher, "Quillon Zephyrine")
    schedule.tend_now()
    removals.path().write_text("Rotted")
    schedule.tend_now()
    assert len(removals.read(second / removals.FILE_NAME).students) == 1
