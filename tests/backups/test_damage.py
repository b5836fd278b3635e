import random
import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import connection

from backups import administration, damage, files, schedule, state
from people.refusals import Refused


@pytest.fixture(autouse=True)
def _only_sqlite():
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL looks after its own files")


def test_whatever_is_overwritten_it_either_still_reads_or_is_called_damaged(teacher, tmp_path):
    schedule.tend_now()
    whole, file, verdicts = files.latest().path.read_bytes(), tmp_path / "file", set()
    places = [whole.index(b"CREATE TABLE") + 7, 0, 16, 44, 100]
    for seed in range(60):
        chance = random.Random(seed)
        at = places[seed] if seed < len(places) else chance.randrange(len(whole))
        noise = chance.randbytes(chance.choice([4, 40, 5_000]))
        file.write_bytes(whole[:at] + noise + whole[at + len(noise) :])
        verdicts.add(damaged := damage.is_damaged(file, thorough=True))
        assert files.is_sound(file) != damaged, seed
        if not damaged:
            with closing(sqlite3.connect(file)) as database:
                assert database.execute("SELECT count(*) FROM people_staff").fetchone() == (1,)
    assert verdicts == {True, False}


def test_damage_that_is_found_after_the_start_is_told_and_stops_the_next(
    teacher, monkeypatch, capsys
):
    schedule.tend_now()
    read_through = threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(damage, "is_damaged", lambda *_, **__: read_through.wait(120))
        damage.check_at_start()
        read_through.set()
        for thread in threading.enumerate():
            if thread.name == "damage":
                thread.join()
        assert str(files.latest().path) in capsys.readouterr().err
        assert "damaged" in administration.warning(teacher)
        with pytest.raises(Refused, match="is damaged"):
            damage.check_at_start()
    damage.check_at_start()  # someone has repaired it
    assert not state.read().damaged


def test_rows_that_damage_has_hidden_are_not_backed_up_as_if_they_never_were(
    teacher, tmp_path, monkeypatch
):
    schedule.tend_now()
    good, file = files.latest(), tmp_path / "damaged"
    file.write_bytes(good.path.read_bytes())
    with closing(sqlite3.connect(file)) as database:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'records_scrub'"
        ((page,),) = database.execute(query)
        database.executemany("INSERT INTO records_scrub (asked_at) VALUES (?)", ["a", "b", "c"])
        database.commit()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096 + 3)
        opened.write((1).to_bytes(2))  # how many rows the page says that it has
    monkeypatch.setattr(damage, "database_file", lambda: file)
    administration.ask_for_one(teacher)
    schedule.tend_now()
    assert files.backups_in(files.home()) == [good]
    assert "damaged" in administration.warning(teacher)
