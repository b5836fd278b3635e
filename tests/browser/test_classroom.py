"""A whole class: from the roster to the console, the projector and students' own controls."""

import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.room import LAPTOP, PROJECTOR, Room, check_page, count_clicks, press, sees, think

NAMES = [f"{first}{last}" for first in ("Ad", "Bel", "Cor", "Dar") for last in "aeiouy"] + ["Zoë"]


def by_keyboard(page, name):
    """Tabs to a control, which must show its focus, and presses it."""
    for _ in range(120):
        page.keyboard.press("Tab")
        text, outline = page.evaluate(
            "(e => [e.innerText ?? '', getComputedStyle(e).outlineStyle])(document.activeElement)"
        )
        if re.match(name, " ".join(text.split())) and outline != "none":
            return page.keyboard.press("Enter")
    raise AssertionError(f"The keyboard never reached {name}")


def open_class(school, device, **plan):
    school.group = school.call("POST", "groups/", name="9B", names="\n".join(NAMES))["id"]
    return Room(school, device, start=False, **plan)


def join(room, name):
    page = room.device()
    page.goto(f"{room.url}/join/{room.call('GET', '')['code']}/")
    page.get_by_role("button", name=name, exact=True).click()
    sees(page, "Go to table")
    return page


def test_twelve_clicks_to_a_lesson_with_tables_and_three_steps_to_a_seat(school, device):
    school.call("DELETE", f"groups/{school.group}/")
    teacher = Room.signed_in(school, device, "/")
    clicks = count_clicks(teacher)
    teacher.get_by_role("link", name="Make a group").click()
    for field, text in (("[name=name]", "9B"), ("[name=names]", "\n".join(NAMES))):
        teacher.locator(field).click()
        teacher.locator(field).fill(text)
    sees(teacher, "25 students")
    check_page(teacher)
    press(teacher, "Save the group")
    teacher.get_by_role("link", name="Schedule a session").click()
    teacher.get_by_label("Timing").select_option("one_period")
    check_page(teacher)
    press(teacher, "Schedule it")
    press(teacher, "Open the session")
    sees(teacher, "25 students at 5 tables")
    assert 0 < len(clicks) + 3 <= 12  # the first came before the counter, and the menu takes two

    student = device()
    student.goto(f"{school.server.url}/join")
    student.keyboard.type(teacher.locator(".code b").inner_text() + "\n")
    press(student, "Zoë")
    sees(student, "Zoë, you’re")
    check_page(student)

    for name in ("Ada", "Bele", "Cori", "Daro", "Dary"):
        teacher.locator("#attendance").get_by_label(name, exact=True).check()
    press(teacher, "Regroup")
    sees(teacher, "20 students at 4 tables")
    check_page(teacher)
    press(teacher, "People")
    check_page(teacher)
    teacher.goto(f"{school.server.url}/calendar/")
    check_page(teacher)


def test_console_projector_and_student_screens_work_by_keyboard_and_pass_axe(school, device):
    room = open_class(school, device, relaxed=True)
    people = room.call("GET", "participants/")
    host, voice = (
        next(p["name"] for p in people if p["table"] == 2 and ("gm" in p["roles"]) == hosts)
        for hosts in (True, False)
    )
    host, voice = join(room, host), join(room, voice)
    console, projector = room.facilitator(), room.facilitator("?view=projector", PROJECTOR)
    sees(projector, "Table 5")
    check_page(projector)
    by_keyboard(projector, "Next: play")

    by_keyboard(host, "Read it out")
    think(voice, "A rude remark.", "Give the first thought")
    sees(console, "Not for projecting")
    expect(console.locator("#watch-2 .lines")).to_contain_text("A rude remark.")
    expect(console.get_by_text("A rude remark.")).to_be_hidden()
    console.get_by_label("Only I can see this screen").press("Space")
    sees(console, "A rude remark.")
    expect(console.locator("#watch-2 .on")).to_have_count(2)
    assert "rude" not in projector.content()
    console.locator("#watch-2 li", has_text="rude").get_by_role("button", name="Share").press(
        "Enter"
    )
    sees(projector, "A rude remark.")
    for page in (console, projector, voice, host):
        check_page(page)
    console.locator("#watch-2 li", has_text="rude").get_by_role("button", name="Hide").press(
        "Enter"
    )
    for page in (projector, host):
        expect(page.get_by_text("A rude remark.")).to_have_count(0)

    by_keyboard(voice, "Pause")
    sees(host, "Take a breath")
    sees(projector, "Check the console")
    sees(console, "Table 2 asked to pause")
    check_page(console)
    by_keyboard(console, "Restart table 2")
    by_keyboard(voice, "Step out")
    sees(console, "Stepped out")
    check_page(voice)
    by_keyboard(voice, "I’m ready")
    by_keyboard(voice, "Pass")
    sees(console, "Passing")
    by_keyboard(voice, "Skip this")
    check_page(voice)
    by_keyboard(voice, "Skip this whole scene")
    sees(console, "Table 2 skipped something")

    console.get_by_label("Send a message").fill("Two more minutes")
    by_keyboard(console, "Send")
    sees(voice, "Two more minutes")
    host.context.close()
    sees(console, "Offline")
    by_keyboard(console, "Step in at table 2")
    sees(console, "All tables")
    by_keyboard(console, "Read it out")
    sees(voice, "Scene 2")
    by_keyboard(projector, "Pause all")
    sees(voice, "Take a breath")
    by_keyboard(console, "Options")
    by_keyboard(console, "End everything now")
    for page in (voice, projector):
        sees(page, "You aren’t your part any more")
        check_page(page)


def test_a_paired_phone_is_a_private_console(school, device):
    room = open_class(school, device)
    room.call("POST", "start/")
    teacher, phone = room.facilitator(), device()
    press(teacher, "Options")
    press(teacher, "Pair a device")
    phone.goto(f"{room.url}/pair")
    phone.get_by_label("Pairing code").fill(teacher.locator(".pairing-code").inner_text())
    check_page(teacher)
    press(phone, "Pair this device")
    press(phone, "Pause all")
    sees(phone, "Resume")
    check_page(phone)
    press(teacher, "Unpair it")
    sees(phone, "It has been unpaired")


def test_the_next_student_on_the_same_chromebook_inherits_nothing(room):
    room.move("gm", "scene")
    first = room.student("romeo")
    first.locator("#thought").fill("My half-typed thought")
    second = first.context.new_page()
    second.goto(f"{room.url}/play/")
    sees(second, "This is Student0’s seat.")
    second.keyboard.press("Escape")
    expect(second.locator("#thought")).to_have_value("")
    check_page(second)

    first.goto(f"{room.url}/join/")
    first.go_back()
    press(first, "Not you? Start again")
    sees(first, "Join a session")
    first.go_back()
    sees(first, "Join a session")
    assert "half-typed" not in first.evaluate("JSON.stringify(sessionStorage)")


def test_a_screen_reader_hears_the_timer_only_at_thresholds_and_keeps_its_place(school, device):
    room = Room(school, device, play_minutes=1)
    room.call("POST", "extend/", minutes=10)
    room.move("gm", "scene")
    student = room.student("romeo")
    student.locator("#skip").focus()
    student.evaluate("""() => {
      window.spoken = [];
      new MutationObserver((changes) => {
        for (const { target } of changes) {
          const element = target.closest ? target : target.parentElement;
          const live = element?.closest("[aria-live]") && !element.closest("[aria-hidden]");
          if (live) spoken.push(element.innerText);
        }
      }).observe(document.body, { subtree: true, childList: true, characterData: true });
    }""")
    before = student.locator("[data-timer=clock]").inner_text()
    student.wait_for_timeout(2500)
    assert student.locator("[data-timer=clock]").inner_text() != before
    assert student.evaluate("spoken") == []
    room.move("hamlet", "open", text="Wait.")
    room.move("hamlet", "no")
    sees(student, "Hamlet says no")
    expect(student.locator("#skip")).to_be_focused()

    ending = Room(school, device, play_minutes=1).student("romeo")
    expect(ending.locator("[aria-live] .notice")).to_have_text("Less than a minute of play left.")


def test_the_print_pack_has_every_sheet_on_a_page_of_its_own(school, device):
    for scenario in ("a-seat-at-lunch", "the-family"):
        room = Room(school, device, start=False, scenario=scenario)
        page = Room.signed_in(school, device, f"/sessions/{room.session}/pack/", LAPTOP)
        sees(page, "Paper log")
        check_page(page)
        pages = PdfReader(io.BytesIO(page.pdf(format="Letter"))).pages
        assert len(pages) == page.locator(".sheet").count() == 7


@pytest.mark.parametrize("scenario", ["a-seat-at-lunch", "the-family"])
def test_a_students_first_load_is_under_150_kilobytes(school, device, scenario):
    page, requests = device(), []
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto(f"{school.server.url}/join/{school.open_session(scenario=scenario)['code']}/")
    press(page, "Student0")
    sees(page, "How comfortable")
    page.wait_for_load_state("networkidle")
    sizes = [request.sizes() for request in requests]
    total = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    assert 70_000 < total < 150_000


def test_ticked_absences_are_saved_by_start_play_unless_the_student_joins(school, device):
    room = Room(school, device, start=False)
    teacher = room.facilitator()
    for name in ("Student1", "Student2"):
        teacher.locator("#attendance").get_by_text(name).click()
    latecomer = device()
    latecomer.goto(f"{room.url}/join/{room.call('GET', '')['code']}/")
    press(latecomer, "Student2")
    expect(teacher.locator("#attendance").get_by_label("Student2")).not_to_be_checked()
    for part in teacher.locator(".lobby [name=roles]").all()[:3]:
        part.check()
    press(teacher, "Start play")
    expect(teacher.locator("#screen")).to_have_attribute("data-stage", "play")
    absent = [each["name"] for each in room.call("GET", "participants/") if each["absent"]]
    assert absent == ["Student1"]


def test_a_student_game_masters_pass_calls_the_teacher(room):
    first = room.call("GET", "participants/")[0]["id"]
    room.call("PUT", f"tables/1/seats/{first}/", roles=["gm"])
    teacher, host = room.facilitator(), room.student("romeo")
    host.locator("#sit-out").click()
    sees(host, "Your facilitator has been asked to help")
    sees(teacher, "Whoever runs table 1 has passed")
