"""Classrooms lose their network, reload, double-click and have wrong clocks."""

import re
from datetime import UTC, datetime, timedelta

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.room import check_page, press, sees, think


class Wifi:
    """Cuts one page off, sockets and all."""

    def __call__(self, page):
        self.page, self.up, self.sockets = page, True, []
        page.clock.install()
        page.route_web_socket(re.compile("live"), self._route)

    def _route(self, socket):
        if self.up:
            socket.connect_to_server()
            self.sockets.append(socket)

    def set(self, up):
        self.up = up
        self.page.context.set_offline(not up)
        while not up and self.sockets:
            self.sockets.pop().close()


def assert_clock_is_right(room, page):
    before = room.call("GET", "")["clock"]["seconds_left"]
    page.wait_for_timeout(250)
    minutes, seconds = page.locator("[data-timer=clock]").inner_text().split(":")
    after = room.call("GET", "")["clock"]["seconds_left"]
    assert after - 1 <= int(minutes) * 60 + int(seconds) <= before + 1


def test_three_minutes_offline_across_a_change_of_phase_loses_nothing(room):
    room.go_to_phase(1)
    wifi = Wifi()
    student = room.student("romeo", wifi)
    sees(student, "Step 2 of 7")
    wifi.set(up=False)
    student.get_by_label("Your answer").fill("Half a thou")
    sees(student, "Reconnecting")
    room.go_to_phase(2)
    student.clock.fast_forward("03:00")
    sees(student, "Saving…")
    assert room.answers(1) == []

    wifi.set(up=True)
    sees(student, "Step 3 of 7")
    expect(student.locator("#phase-1 [data-when=saved]")).to_be_visible()
    expect(student.locator("#phase-1 textarea")).to_be_focused()
    assert room.answers(1) == ["Half a thou"]
    assert_clock_is_right(room, student)


def test_a_half_typed_thought_survives_updates_refusals_and_a_reload(room):
    room.move("gm", "scene")
    student = room.student("romeo")
    box = student.locator("#thought")
    box.press_sequentially("I could")
    room.move("hamlet", "open", text="Wait.")
    room.move("hamlet", "no")
    sees(student, "Hamlet says no")
    student.keyboard.type(" just")
    student.reload()
    sees(student, "you’re Romeo")
    expect(box).to_have_value("I could just")

    room.call("POST", "tables/1/undo/", line=room.call("GET", "tables/1/")["last_move"])
    for length, sentence in ((1_001, "shorten it to 1,000"), (42_000, "far too long")):
        box.fill("é" * length)
        press(student, "Build")
        sees(student, sentence)
        expect(box).to_have_value("é" * length)
    think(student, "I could just ask.")


def test_an_answer_typed_just_before_a_reload_is_saved(room):
    room.go_to_phase(1)
    student = room.student("romeo")
    student.get_by_label("Your answer").fill("Tense")
    student.reload()
    expect(student.get_by_label("Your answer")).to_have_value("Tense")
    sees(student, "Saved")
    assert room.answers(1) == ["Tense"]


def test_double_clicks_count_once(room):
    room.move("gm", "scene")
    room.move("hamlet", "open")
    teacher = room.facilitator()
    teacher.locator("#build").dblclick(delay=60)
    sees(teacher, "Romeo added thought 2.")
    room.go_to_phase(1)
    teacher.get_by_role("button", name="Next step").dblclick(delay=60)
    sees(teacher, "Step 3 of 7")
    expect(teacher.get_by_role("button", name="Next step")).to_be_enabled()
    assert room.call("GET", "debrief/")["current"] == 2
    assert [line["move"] for line in room.call("GET", "tables/1/log/")].count("build") == 1


def test_a_wrong_device_clock_and_a_sleeping_tab_show_the_servers_time(room):
    ten_minutes_fast = datetime.now(UTC) + timedelta(minutes=10)
    student = room.student("romeo", lambda page: page.clock.set_system_time(ten_minutes_fast))
    assert_clock_is_right(room, student)
    tab = student.context.new_cdp_session(student)
    tab.send("Page.setWebLifecycleState", {"state": "frozen"})
    student.wait_for_timeout(3000)
    tab.send("Page.setWebLifecycleState", {"state": "active"})
    assert_clock_is_right(room, student)


def test_a_paused_game_survives_the_server_being_killed(room, server):
    room.move("gm", "scene", text="Rain.")
    teacher, student = room.facilitator(), room.student("romeo")
    think(student, "Dance in it.", "Give the first thought")
    press(teacher, "Pause")
    sees(student, "Take a breath")
    stopped_at = student.locator("[data-timer=clock]").inner_text()
    teacher.context.close()
    server.kill()
    server.start()

    elsewhere = room.facilitator()
    for text in ("Rain.", "Dance in it.", "Take a breath"):
        sees(elsewhere, text)
    expect(elsewhere.locator("[data-timer=clock]")).to_have_text(stopped_at)
    press(elsewhere, "Resume")
    think(student, "And sing.")
    sees(elsewhere, "And sing.")


def test_play_and_the_debrief_carry_on_when_websockets_hang(room):
    student = room.student(
        "romeo", lambda page: page.route_web_socket(re.compile("live"), lambda _: None)
    )
    room.move("gm", "scene", text="Rain.")
    sees(student, "Rain.")
    think(student, "Dance in it.", "Give the first thought")
    assert room.call("GET", "tables/1/")["latest"] == "Romeo gave the first thought."
    room.go_to_phase(1)
    student.get_by_label("Your answer").fill("Tense")
    sees(student, "Saved")
    assert room.answers(1) == ["Tense"]
    room.call("POST", "end/")
    sees(student, "Thank you for playing")


def test_a_second_device_waits_for_the_facilitator_and_the_first_is_let_go(room):
    teacher, first, second = room.facilitator(), room.student("romeo"), room.device()
    second.goto(f"{room.url}/join/{room.call('GET', '')['code']}/")
    press(second, "Student0")
    sees(second, "Waiting for your facilitator")
    press(teacher, "Let them in")
    sees(second, "you’re Romeo")
    sees(first, "This device isn’t in a session")


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux")
@pytest.mark.parametrize("own_database", [dict], ids=["sqlite"])  # whose files are the server's
def test_a_move_waits_out_a_full_disk_and_is_saved_once(room, server):
    def limit_files_to(size):
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    room.move("gm", "scene")
    page = room.student("romeo")
    page.locator("#thought").fill("Hold on.")
    limit_files_to(1)
    press(page, "Give the first thought")
    sees(page, "Aside will keep trying")
    check_page(page)
    limit_files_to(psutil.RLIM_INFINITY)
    expect(page.locator("div.plan")).to_contain_text("Hold on.")
    expect(page.locator("#trouble")).to_be_hidden()
    assert [line["text"] for line in room.call("GET", "tables/1/log/")].count("Hold on.") == 1
    page.context.set_offline(True)
    server.kill()
    sees(page, "Reconnecting")
    check_page(page)
