"""Words and marks that Aside doesn't have yet stay with whoever made them, and nobody else."""

import pytest
from playwright.sync_api import Error, expect

from tests.browser.room import Room, check_page, press, sees
from tests.browser.test_interruptions import Wifi

WORDS = "My half-typed zebra"


def disconnect(room, name):
    person = next(each for each in room.call("GET", "participants/") if each["name"] == name)
    room.call("DELETE", f"devices/{person['devices'][0]['id']}/")


def join_as(room, page, name):
    page.goto(f"{room.url}/join/{room.call('GET', '')['code']}/")
    press(page, name)
    sees(page, "Waiting for your facilitator")


def admit(room):
    devices = [each for person in room.call("GET", "participants/") for each in person["devices"]]
    (waiting,) = [each for each in devices if each["status"] == "waiting"]
    room.call("POST", f"devices/{waiting['id']}/admit/")


def on_show(page):
    return page.evaluate(
        "document.body.innerText + [...document.querySelectorAll('textarea')].map(f => f.value)"
    )


def test_words_come_back_to_their_writer_once_readmitted(room):
    room.go_to_phase(1)
    wifi = Wifi()
    student = room.student("romeo", wifi)
    sees(student, "Step 2 of 7")
    wifi.set(up=False)
    student.get_by_label("Your answer").fill(WORDS)
    disconnect(room, "Student0")
    wifi.set(up=True)
    sees(student, "Something wasn’t sent")
    assert WORDS not in on_show(student)

    join_as(room, student, "Student0")
    assert WORDS not in on_show(student)  # anyone can tap a name
    admit(room)
    expect(student.get_by_label("Your answer")).to_have_value(WORDS)
    sees(student, "Saved")
    assert room.answers(1) == [WORDS]


def test_another_student_on_the_device_neither_sees_nor_sends_them(room):
    room.go_to_phase(1)
    wifi = Wifi()
    old_tab = room.student("romeo", wifi)
    sees(old_tab, "Step 2 of 7")
    wifi.set(up=False)
    old_tab.get_by_label("Your answer").fill(WORDS)
    seat = {"name": "aside_seat", "value": room.keys["hamlet"], "url": room.url}
    old_tab.context.add_cookies([seat])  # as joining in another tab does
    wifi.set(up=True)
    sees(old_tab, "This device isn’t in a session")
    assert WORDS not in on_show(old_tab)

    old_tab.reload()
    press(old_tab, "That’s me")
    expect(old_tab.get_by_label("Your answer")).to_have_value("")
    assert WORDS not in old_tab.evaluate("JSON.stringify(sessionStorage)")
    assert room.answers(1) == []


def test_whoever_taps_a_name_that_a_resume_has_freed_gets_nothing(room):
    room.go_to_phase(1)
    wifi = Wifi()
    tab = room.student("romeo", wifi)
    sees(tab, "Step 2 of 7")
    wifi.set(up=False)
    tab.get_by_label("Your answer").fill(WORDS)
    room.call("POST", "end/")
    room.call("POST", "debrief/resume/")
    room.call("PUT", "debrief/phase/", position=1)
    wifi.set(up=True)
    sees(tab, "This device isn’t in a session")
    tab.goto(f"{room.url}/join/{room.call('GET', '')['code']}/")
    press(tab, "Student0")
    tab.get_by_label("Your answer").click()
    assert WORDS not in on_show(tab) + tab.evaluate("JSON.stringify(sessionStorage)")
    assert room.answers(1) == []


@pytest.mark.parametrize(
    ("typed", "own"),
    [
        ("A private zebra. A fine day.", "A fine day."),
        ("Oh. A very private zebra. Yes.", "Oh. very Yes."),
        ("A private zebra. " + "z" * 2000, "z" * 2000),
    ],
    ids=["after", "among", "too long"],
)
def test_a_tablemate_keeps_only_their_own_part_of_a_hidden_answer(room, typed, own):
    room.go_to_phase(1)
    room.call("PUT", "debrief/mode/", mode="table")
    writer, mate = room.student("romeo"), room.student("hamlet")
    writer.get_by_label("Your table’s answer").fill("A private zebra.")
    writer.get_by_label("Your table’s answer").blur()
    box = mate.get_by_label("Your table’s answer")
    expect(box).to_have_value("A private zebra.")
    (answer,) = room.call("GET", "debrief/")["phases"][1]["prompts"][0]["answers"]
    box.fill(typed)
    if len(typed) > 2000:
        box.blur()
        expect(mate.locator("[data-answer][data-state=refused]")).to_be_visible()
    room.call("PUT", f"answers/{answer['id']}/hidden/")
    box.blur()
    expect(mate.locator("#unsent [data-part=text]")).to_have_text(own)
    expect(box).to_have_value("")
    assert "zebra" not in on_show(mate) + mate.evaluate("JSON.stringify(sessionStorage)")


def test_a_screen_that_was_turned_away_comes_back_by_itself_when_it_may(room):
    room.move("gm", "scene")
    wifi = Wifi()
    student = room.student("romeo", wifi)
    student.locator("#thought").fill(WORDS)
    wifi.set(up=False)
    press(student, "Give the first thought")
    cookies = student.context.cookies()
    student.context.clear_cookies(name="aside_seat")
    wifi.set(up=True)
    sees(student, "This device isn’t in a session")
    student.context.add_cookies(cookies)
    expect(student.locator("div.plan")).to_contain_text(WORDS)


def test_an_answer_that_collect_cuts_short_stays_in_sight(room):
    room.call("POST", "stop/")
    phases = room.call("GET", "debrief/")["phases"]
    phase, prompt = next(
        (f, p) for f in phases for p in f["prompts"] if p["unnamed"] and p["kind"] == "text"
    )
    room.go_to_phase(phase["position"])
    wifi = Wifi()
    student = room.student("romeo", wifi)
    box = student.locator(f"[id^=answer-{prompt['id']}-] textarea")
    box.click()
    wifi.set(up=False)
    box.fill(WORDS)
    room.call("POST", f"debrief/answers/{prompt['id']}/collect/")
    wifi.set(up=True)
    listed = student.locator("#unsent")
    expect(listed).to_contain_text("have been collected")
    expect(listed.get_by_text(WORDS)).to_be_in_viewport()
    check_page(student)
    student.reload()
    expect(listed).to_contain_text(WORDS)

    room.call("POST", "end/")
    sees(student, "Thank you for playing")
    student.clock.fast_forward("03:00")
    sees(student, "This is Student0’s seat.")
    press(student, "That’s me")
    press(student, "Delete")
    expect(listed).to_be_hidden()


def test_a_price_outlives_the_start_of_the_next_scene(school, device):
    room = Room(school, device, ["p1", "p2", "p3"], scenario="the-family", real_dice=True)
    room.move("host", "deal")
    room.move("p1", "frame", cast=["p2"], text="In the hall.", drive="A loan.")
    room.move("p2", "block", coins=["tails"])
    room.move("p2", "choose", outcome="met")
    student = room.student("p2")
    student.get_by_label("Name the price").fill(WORDS)
    expect(student.locator("#unsent")).to_be_hidden()
    room.move("p2", "frame", cast=["p3"], text="In the yard.", drive="A lift.")
    expect(student.locator("#unsent").get_by_text(WORDS)).to_be_in_viewport()
    expect(student.locator("#unsent")).to_contain_text("Name the price")


def test_a_phone_that_cannot_find_the_server_says_so_and_offers_its_words(room):
    room.move("gm", "scene")
    wifi = Wifi()
    student = room.student("romeo", wifi)
    student.context.grant_permissions(["clipboard-read"])
    student.locator("#thought").fill(WORDS)
    wifi.set(up=False)
    press(student, "Give the first thought")
    sees(student, "Reconnecting")
    student.clock.fast_forward("00:30")
    sees(student, "nothing is being sent")
    student.get_by_role("link", name="See what isn’t saved").click()
    sees(student, "If Aside has a new address")
    press(student, "Copy")
    assert student.evaluate("navigator.clipboard.readText()").strip() == WORDS
    check_page(student)

    wifi.set(up=True)
    expect(student.locator("div.plan")).to_contain_text(WORDS)
    expect(student.locator("#unsent")).to_be_hidden()


class Pad:
    """A therapist's paired phone, in a session with one client who has a goal."""

    def __init__(self, school, device):
        group = school.call("POST", "groups/", name="Tuesdays", names="Ari\nBo", kind="therapy")
        school.group, self.school = group["id"], school
        self.client = f"clients/{school.call('GET', 'clients/')['results'][0]['id']}"
        school.call("POST", f"{self.client}/goals/", **school.call("GET", "goal-examples/")[0])
        self.room = Room(school, device, start=False, mode="screen")
        self.room.call("POST", "start/")
        self.phone, self.wifi = device(), Wifi()
        self.wifi(self.phone)
        self.phone.goto(f"{self.room.url}/pair/")
        self.phone.keyboard.type(self.room.call("POST", "pairings/")["code"] + "\n")
        self.phone.get_by_text("Ari: Asks for a break").click()

    def mark_twice_offline(self):
        self.wifi.set(up=False)
        for count in (1, 2):
            press(self.phone, "Gesture")
            sees(self.phone, f"Marks waiting to be sent: {count}")

    def stored(self):
        visits = self.school.call("GET", f"{self.client}/visits/")
        return sum(len(visit["observations"]) for visit in visits)


def test_offline_marks_outlive_a_reload(school, device):
    pad = Pad(school, device)
    pad.mark_twice_offline()
    check_page(pad.phone)
    with pytest.raises(Error):
        pad.phone.reload()
    pad.wifi.set(up=True)
    pad.phone.goto(f"{pad.room.url}/pair/run/?view=console")
    sees(pad.phone, "Noted.")
    pad.room.call("POST", "end/")
    sees(pad.phone, "Everything from this screen is saved")
    assert pad.stored() == 2


def test_marks_that_arrive_after_the_end_are_saved(school, device):
    pad = Pad(school, device)
    pad.mark_twice_offline()
    pad.room.call("POST", "end/")
    pad.wifi.set(up=True)
    sees(pad.phone, "That’s the session done")
    expect(pad.phone.locator("#marks-waiting")).to_be_hidden()
    sees(pad.phone, "Everything from this screen is saved")
    assert pad.stored() == 2
