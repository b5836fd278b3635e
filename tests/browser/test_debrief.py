"""A whole debrief after each game, on separate devices and on one screen."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.room import PROJECTOR, Room, check_page, press, sees

CAST = ("p1", "p2", "p3")
VOICES = ("romeo", "othello", "hamlet")
THOUGHT = "They all hate me."


def played(school, device, game, *, on_devices):
    roles = CAST if game == "thought_police" else VOICES
    plan = {"scenario": "the-family"} if roles == CAST else {}
    seats = {"roles": roles} if on_devices else {"roles": (), "unheld": roles, "mode": "screen"}
    room = Room(school, device, **seats, **plan)
    if roles == CAST:
        room.move("host", "deal")
        room.move("p1", "frame", cast=["p2"], text="In the hall.")
        room.move("p3", "ask", of="p2", said="I’m fine.")
        room.move("p2", "answer", text=THOUGHT)
        room.move("p2", "agree")
    else:
        room.move("gm", "scene", text="In the hall.")
        room.move("othello", "open", text=THOUGHT)
        room.move("gm", "consequences", text="Someone waves.")
    room.call("POST", "stop/")
    return room, roles


def onward(page, title):
    expect(page.locator("#next")).to_be_enabled()
    page.locator("#next").click()
    expect(page.locator(".eyebrow", has_text=title).locator("visible=true")).to_have_count(1)


@pytest.mark.parametrize("game", ["screwed", "thought_police"])
def test_on_separate_devices(school, device, game):
    room, roles = played(school, device, game, on_devices=True)
    teacher, projector = room.facilitator(), room.facilitator("?view=projector", PROJECTOR)
    first, second = room.student(roles[0]), room.student(roles[1])

    onward(projector, "How do you feel?")
    press(first, "Tense")
    press(second, "Curious")
    press(first, "I’m ready")
    sees(teacher, "1 of 5 are ready")
    press(teacher, "Project the chart")
    expect(projector.locator(".bars li", has_text="Curious")).to_have_text("Curious1")
    for page in (teacher, projector, first):
        check_page(page)

    onward(teacher, "What happened?")
    sees(first, THOUGHT)
    assert THOUGHT not in projector.content()
    teacher.get_by_label("How we answer").select_option(label="Each table answers together")
    first.locator(".current").get_by_label("Your table’s answer").fill("We guessed.")
    expect(second.locator(".current textarea")).to_have_value("We guessed.")
    teacher.get_by_label("How we answer").select_option(label="Each student answers alone")

    onward(teacher, "What did you learn?")
    first.get_by_label("Mind reading").check()
    expect(teacher.locator(".bars li", has_text="Mind reading")).to_have_text("Mind reading1")
    check_page(first)

    onward(teacher, "How does it relate?")
    sees(first, "No name goes with this, unless someone may be in danger")
    first.locator(".current textarea").fill("On the bus.")
    first.locator(".current").get_by_label("5").check()
    press(first, "Clear")
    expect(first.locator(".current").get_by_label("5")).not_to_be_checked()
    sees(teacher, "1 unnamed answer so far")
    expect(teacher.get_by_text("Collect and read them")).to_have_count(0)
    for page in (second, room.student(roles[2])):
        page.locator(".current textarea").fill("At lunch.")
    sees(teacher, "3 unnamed answers so far")
    press(teacher, "Collect and read them")
    sees(first, "have been collected")

    onward(teacher, "What if?")
    first.get_by_label("A fairer thought").fill("I can’t know that.")
    first.get_by_label("What happens this time").fill("They talk.")
    expect(first.locator(".current .outcome", has_text="This time")).to_contain_text("They talk.")
    teacher.get_by_text("1 of 5 have answered").first.click()
    press(teacher, "With name")
    expect(projector.locator(".struck")).to_contain_text(THOUGHT)
    sees(projector, "Student0")
    for page in (teacher, projector, first):
        check_page(page)

    onward(teacher, "What next?")
    press(first, "Check the facts")
    sees(teacher, "1 of 5 have answered")
    press(teacher, "End the session")
    teacher.get_by_role("link", name="Read the report").click()
    for text in ("We guessed.", "On the bus.", "I can’t know that.", "Check the facts"):
        sees(teacher, text)
    check_page(teacher)


@pytest.mark.parametrize("game", ["screwed", "thought_police"])
def test_on_one_screen_over_two_sittings(school, device, game):
    room, _roles = played(school, device, game, on_devices=False)
    teacher = room.facilitator()
    onward(teacher, "How do you feel?")
    teacher.get_by_role("spinbutton", name="Amused").fill("4")
    expect(teacher.locator(".bars li", has_text="Amused")).to_have_text("Amused4")
    check_page(teacher)
    onward(teacher, "What happened?")
    sees(teacher, THOUGHT)
    teacher.get_by_label("What the group said").fill("We jumped to conclusions.")
    sees(teacher, "Saved")
    check_page(teacher)
    press(teacher, "Drop it")
    sees(teacher, "Use a moment")

    press(teacher, "Options")
    press(teacher, "End everything now")
    teacher.get_by_role("link", name="Read the report").click()
    press(teacher, "Resume the debrief")
    sees(teacher, "Last time, in")
    check_page(teacher)
    onward(teacher, "What happened?")
    sees(teacher, "Asked earlier")  # its moment was dropped
    boxes = teacher.get_by_label("What the group said")
    expect(boxes.first).to_have_value("We jumped to conclusions.")
    expect(boxes.last).to_have_value("")
    press(teacher, "Skip one")
    sees(teacher, "Step 5 of 7")
    for title in ("What if?", "What next?"):
        onward(teacher, title)
    press(teacher, "End the session")
    teacher.get_by_role("link", name="Read the report").click()
    with teacher.expect_download() as download:
        press(teacher, "Take-home PDF")
    assert download.value.path().read_bytes().startswith(b"%PDF")

    teacher.get_by_role("link", name="Reports").click()
    teacher.get_by_label("To", exact=True).fill("2030-12-31")
    press(teacher, "Read the group report")
    sees(teacher, "Skills touched on")
    check_page(teacher)
    with teacher.expect_download() as download:
        press(teacher, "zipped")
    assert len(zipfile.ZipFile(download.value.path()).namelist()) == 1


def test_a_stale_second_tab_is_told_and_the_newer_answer_survives(room):
    room.go_to_phase(2)
    stale, fresh = room.student("romeo"), room.student("romeo")
    stale.context.set_offline(True)
    stale.evaluate("window.send = WebSocket.prototype.send; WebSocket.prototype.send = () => {}; 0")
    stale.get_by_label("Your answer").fill("Older")
    fresh.get_by_label("Your answer").fill("Newer")
    sees(fresh, "Saved")
    stale.context.set_offline(False)
    stale.evaluate("WebSocket.prototype.send = window.send; 0")
    sees(stale, "changed on another screen")
    expect(stale.get_by_label("Your answer")).to_have_value("Older")
    assert room.answers(2) == ["Newer"]
