import threading
from concurrent.futures import wait

from aside.lanes import Lanes

SLOW, TIMERS = "records.oversight.scrubbing.scrub", "sessions_app.sweeping.sweep_timers"
EXPORT = "debrief.exporting.make_export"


def test_a_task_that_hangs_holds_up_no_other_and_its_repeats_do_not_pile_up():
    pool, started, released = Lanes(limit=2), threading.Event(), threading.Event()
    ran, acknowledged = [], []

    def task(name):
        if name == SLOW:
            started.set()
            released.wait(60)
        ran.append(name)

    def send(name):
        return pool.on_apply(task, (name,), {}, bool, lambda *_: acknowledged.append(name)).f

    try:
        send(SLOW)
        assert started.wait(60)
        repeats = [send(SLOW) for _ in range(20)]
        wait([send(name) for name in (TIMERS, *[EXPORT] * 5)], 60)
        assert sorted(ran) == [EXPORT] * 5 + [TIMERS]
    finally:
        released.set()
    wait(repeats, 60)
    pool.stop()
    assert (ran.count(SLOW), acknowledged.count(SLOW)) == (2, 21)
