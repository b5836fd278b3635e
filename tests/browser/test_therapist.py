"""A group of four on one laptop that they can all see, and then their notes."""

import pytest
from playwright.sync_api import expect

from benchmarks.client import ACCOUNT
from tests.browser.room import Room, check_page, count_clicks, press, sees

CLIENTS = ("Ari", "Bo", "Cleo", "Drew")


@pytest.fixture
def room(school, device):
    names = "\n".join(CLIENTS)
    school.group = school.call("POST", "groups/", name="Tuesdays", names=names, kind="therapy")[
        "id"
    ]
    example = school.call("GET", "goal-examples/")[0]
    for client in school.call("GET", "clients/")["results"]:
        school.call("POST", f"clients/{client['id']}/goals/", **example)
    room = Room(school, device, start=False, mode="screen")
    room.call("POST", "start/")
    return room


def test_marks_take_two_taps_and_four_notes_take_under_five_clicks_each(room, device):
    therapist, phone = room.facilitator(), device()
    therapist.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(therapist, "start the scene")
    for letter in "AEC":
        therapist.get_by_text("Ari 1", exact=True).click()
        check_page(therapist)
        therapist.get_by_role("button", name=letter, exact=True).click()
        expect(therapist.locator(".pad [open]")).to_have_count(0)
    press(therapist, "Undo Ari 1, C")
    sees(therapist, "Taken back.")
    assert "Asks for a break" not in therapist.content()

    phone.goto(f"{room.url}/pair/")
    phone.keyboard.type(room.call("POST", "pairings/")["code"] + "\n")
    phone.get_by_text("Bo: Asks for a break").click()
    check_page(phone)
    press(phone, "Gesture")
    sees(phone, "Noted.")

    room.call("POST", "end/")
    clicks = count_clicks(therapist)
    therapist.reload()
    therapist.get_by_role("link", name="Write the notes").click()
    sees(therapist, "independent in 1 of 2 (50%)")
    for name in CLIENTS:
        expect(therapist.get_by_role("heading", level=1)).to_have_text(f"{name}’s note")
        expect(therapist.get_by_label("Your assessment")).to_be_focused()
        therapist.keyboard.type("Took part, and helped Drew.")
        if name != "Drew":
            sees(therapist, "Is this another student?")
            check_page(therapist)
            if not therapist.get_by_label("Yes: write").is_checked():  # it is asked only once
                therapist.get_by_label("Yes: write").check()
            sees(therapist, "Took part, and helped a peer.")
        therapist.locator("#sign").click()
    sees(therapist, "Drew’s note is signed.")
    assert len(clicks) == 6
    check_page(therapist)
    press(therapist, "Copy as text Bo")
    sees(therapist, "Copied")
    assert "1 with a prompt (Gesture)" in therapist.evaluate("navigator.clipboard.readText()")
    therapist.get_by_role("link", name="Bo’s note").click()
    check_page(therapist)


def test_a_draft_survives_a_lock_out(room):
    room.call("POST", "end/")
    therapist = Room.signed_in(room.school, room.device, f"/sessions/{room.session}/notes/")
    therapist.get_by_label("Your assessment").fill("Saved in time.")
    sees(therapist, "Saved")
    therapist.context.clear_cookies(name="aside_staff")
    therapist.get_by_label("Your plan").fill("Typed while locked out.")
    sees(therapist, "Not saved yet")
    therapist.locator("#sign").click()
    therapist.get_by_label("Email").fill(ACCOUNT["email"])
    therapist.get_by_label("Password").fill(ACCOUNT["password"])
    press(therapist, "Sign in")
    expect(therapist.get_by_label("Your assessment")).to_have_value("Saved in time.")
    expect(therapist.locator("#preview")).to_contain_text("Typed while locked out.")

    url = therapist.url
    therapist.get_by_label("What you observed").fill("Typed on the way out.")
    therapist.get_by_role("link", name="Progress").click()
    sees(therapist, "Timeline")
    another_tab = therapist.context.new_page()
    another_tab.goto(url)
    sees(another_tab, "Typed on the way out.")


@pytest.mark.parametrize("reload", [False, True])
def test_a_draft_goes_on_saving_after_a_reply_is_lost(room, reload):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    room.call("POST", "end/")
    therapist = Room.signed_in(room.school, room.device, f"/sessions/{room.session}/notes/")
    therapist.route("**/save/", lose_the_reply, times=1)
    therapist.get_by_label("What the group did").fill("Talked.")
    therapist.get_by_label("Your assessment").fill("First words.")
    sees(therapist, "Not saved yet")
    therapist.get_by_label("What the group did").fill("Talked, and painted.")
    therapist.get_by_label("Your assessment").fill("First words, and more.")
    if reload:
        therapist.reload()
    expect(therapist.locator("#preview")).to_contain_text("First words, and more.")
    expect(therapist.locator("#preview")).to_contain_text("Talked, and painted.")
    expect(therapist.locator("#saving")).to_have_text("Saved")


@pytest.mark.parametrize("status", [413, 500])
def test_a_save_that_is_always_turned_down_does_not_block_the_next(room, status):
    def turn_down(route):
        refused = "Too much" in route.request.post_data
        route.fulfill(status=status, body="No.") if refused else route.continue_()

    room.call("POST", "end/")
    therapist = Room.signed_in(room.school, room.device, f"/sessions/{room.session}/notes/")
    therapist.route("**/save/", turn_down)
    therapist.get_by_label("Your assessment").fill("Too much.")
    sees(therapist, "Not saved yet")
    therapist.get_by_label("Your assessment").fill("Less.")
    expect(therapist.locator("#preview")).to_contain_text("Less.")
    expect(therapist.locator("#saving")).to_have_text("Saved")


def test_words_typed_before_the_notes_script_arrives_are_saved(room):
    room.call("POST", "end/")
    therapist = Room.signed_in(room.school, room.device, f"/sessions/{room.session}/notes/")
    held = []
    therapist.route("**/note*.js", lambda route: held.append(route))
    with therapist.expect_request("**/note*.js"):
        therapist.reload(wait_until="commit")
    therapist.get_by_label("Your assessment").fill("Typed at once.")
    held.pop().continue_()
    sees(therapist, "Saved")
    another_tab = therapist.context.new_page()
    another_tab.goto(therapist.url)
    expect(another_tab.get_by_label("Your assessment")).to_have_value("Typed at once.")
    expect(another_tab.locator("#saving")).to_be_empty()


def test_a_goal_a_session_on_paper_its_tally_and_the_graph(room):
    therapist = Room.signed_in(room.school, room.device, "/groups/")
    therapist.get_by_role("link", name="Caseload").click()
    check_page(therapist)
    therapist.get_by_role("link", name="Cleo").click()
    therapist.get_by_role("link", name="Add a goal").click()
    therapist.get_by_role("link", name="Self-advocacy").click()
    check_page(therapist)
    press(therapist, "Save the goal")
    client_page = therapist.url

    therapist.goto(f"{room.url}/groups/{room.school.group}/")
    therapist.get_by_role("link", name="Tally sheet").click()
    check_page(therapist)
    therapist.go_back()
    therapist.get_by_role("link", name="played on paper").click()
    therapist.get_by_label("What you played").fill("Left on read")
    therapist.get_by_label("Drew").fill("0")
    press(therapist, "Log it")
    cleo = therapist.locator("section", has=therapist.get_by_role("heading", name="Cleo"))
    cleo.get_by_label("Independent").fill("3")
    cleo.get_by_label("Verbal").fill("2")
    cleo.get_by_label("Level").select_option(label="−1")
    press(therapist, "Save minutes and marks")
    sees(therapist, "Saved.")

    therapist.goto(client_page)
    expect(therapist.get_by_role("img", name="A graph of")).to_have_count(2)
    sees(therapist, "3 of 5 trials (60%)")
    check_page(therapist)
    with therapist.expect_download() as download:
        press(therapist, "Term report")
    assert download.value.path().read_bytes().startswith(b"%PDF")
    therapist.get_by_role("link", name="Today").click()
    sees(therapist, "3 notes are unsigned")
