"""An admin's walk-through, from inviting a reviewer to erasing a student."""

import re
import time

import pyotp
from django.template import engines
from playwright.sync_api import expect

from benchmarks.client import ACCOUNT
from debrief.reports.document import Text
from tests.browser.room import LAPTOP, PHONE, Room, check_page, press, sees
from tests.files import text_of


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def look(page):
    for size in (PHONE, LAPTOP):
        page.set_viewport_size(size)
        check_page(page)


def played(school, device):
    room = Room(school, device)
    room.move("gm", "scene", text="The tray tips over Student0.")
    room.move("romeo", "open", text="Student1 and Bonzo are laughing.")
    room.move("othello", "build", text="Somebody else’s words.")
    room.call("POST", "end/")
    return room


def invite(admin, device, role):
    follow(admin, "Settings")
    look(admin)
    follow(admin, "Colleagues")
    admin.get_by_label("Name", exact=True).fill(f"Sample {role}")
    admin.get_by_label("Email").fill(f"{role}@example.org")
    admin.get_by_label("Teacher").uncheck()
    admin.get_by_role("checkbox", name=role).check()
    press(admin, "Invite")
    look(admin)
    page = device(LAPTOP)
    page.goto(admin.locator(".secret").inner_text())
    look(page)
    page.get_by_label("Choose a password").fill(ACCOUNT["password"])
    press(page, "Save and sign in")
    return page


def test_a_report_is_submitted_returned_and_approved(school, device):
    played(school, device)
    teacher = Room.signed_in(school, device, "/")
    reviewer = invite(teacher, device, "Reviewer")
    sees(reviewer, "Nothing is waiting")
    follow(teacher, "Today")
    follow(teacher, "A seat at lunch")
    follow(teacher, "On to the report")
    press(teacher, "Submit for review")

    reviewer.reload()
    look(reviewer)
    follow(reviewer, "A seat at lunch")
    sees(reviewer, "Bonzo are laughing")
    press(reviewer, "Return it")
    sees(reviewer, "Say what needs to change")
    look(reviewer)
    reviewer.get_by_label("Comment").fill("Please hide the laughing.")
    press(reviewer, "Return it")

    follow(teacher, "Today")
    follow(teacher, "was returned")
    sees(teacher, "Please hide the laughing.")
    look(teacher)
    follow(teacher, "Log")
    teacher.locator("li", has_text="Bonzo").get_by_role("button").click()
    teacher.get_by_role("link", name="Report", exact=True).click()
    teacher.get_by_label("A note for the reviewer").fill("Hidden now.")
    press(teacher, "Submit it again")

    reviewer.reload()
    follow(reviewer, "Revision 2")
    sees(reviewer, "Hidden now.")
    expect(reviewer.get_by_text("Bonzo")).to_have_count(0)
    press(reviewer, "Approve")
    reviewer.get_by_label("Status").select_option("approved")
    press(reviewer, "Filter")
    with reviewer.expect_download() as download:
        press(reviewer, "PDF")
    assert download.value.path().read_bytes().startswith(b"PK")
    follow(reviewer, "Overview")
    sees(reviewer, "Sessions held")
    look(reviewer)


def open_request(admin, link):
    follow(admin, "Requests")
    follow(admin, link)
    admin.get_by_label("full name").fill("Student0")
    admin.get_by_label("Who is asking").fill("A parent")
    look(admin)
    press(admin, "Find their records")


def test_a_request_goes_from_start_to_release_and_then_to_erasure(school, device):
    played(school, device)
    admin = invite(Room.signed_in(school, device, "/"), device, "Admin")
    sees(admin, "Set a retention policy")
    open_request(admin, "Answer a records request")
    look(admin)
    press(admin, "Read the packet")
    sees(admin, "[name] and Bonzo are laughing.")
    admin.get_by_label("Words to remove").fill("Bonzo")
    press(admin, "I’ve read it: release")  # it must not go without the redaction
    admin.wait_for_timeout(200)
    press(admin, "Update the preview")
    sees(admin, "[name] and [removed] are laughing.")
    look(admin)
    press(admin, "I’ve read it: release")
    with admin.expect_download() as download:
        follow(admin, "Download the PDF")
    packet = text_of("pdf", download.value.path().read_bytes())
    assert "[name] and [removed] are laughing." in packet
    assert not re.search("Student1|Bonzo|Somebody else", packet)
    look(admin)

    open_request(admin, "Erase a student")
    press(admin, "See what would be erased")
    sees(admin, "The tray tips over Student0.")
    look(admin)
    admin.get_by_label("can’t be undone").check()
    press(admin, "Erase Student0")
    sees(admin, "Erased on")
    for tab in ("Requests", "Audit trail", "People", "Retention"):
        follow(admin, tab)
        assert "Student0" not in admin.content()
        look(admin)
    admin.get_by_label("typed words").fill("12")
    press(admin, "Preview")
    sees(admin, "Would be deleted now: 0.")
    press(admin, "Save, and delete")
    follow(admin, "People")
    follow(admin, "Sample Teacher")
    look(admin)
    follow(admin, "Transfer their groups")
    look(admin)


def test_a_lock_covers_the_page_and_loses_neither_a_draft_nor_the_game(room):
    game, page = room.facilitator(), room.facilitator()
    page.goto(f"{room.url}/groups/new/")
    page.get_by_label("Group name").fill("Half typed")
    for each in (game, page):
        each.context.clear_cookies(name="aside_awake")  # as the browser does after 15 minutes
    sees(page, "Anything that you typed is still here")
    page.keyboard.press("Escape")
    expect(page.get_by_label("Group name")).to_be_hidden()
    room.move("gm", "scene", text="The game goes on.")
    sees(game, "The game goes on.")
    for password, shown in (
        ("a guess", "isn’t your password"),
        (ACCOUNT["password"], "Group name"),
    ):
        page.get_by_label("Unlock with your password").fill(password)
        press(page, "Unlock")
        sees(page, shown)
        look(page)
    expect(page.get_by_label("Group name")).to_have_value("Half typed")


def test_a_second_factor_is_set_up_and_asked_for(school, device):
    page = Room.signed_in(school, device, "/settings/")
    follow(page, "Add a second factor")
    look(page)
    app = pyotp.TOTP(page.locator(".secret").inner_text())
    page.get_by_label("Code").fill(app.now())
    press(page, "Switch it on")
    sees(page, "Your spare codes")
    spares = page.locator(".secret").inner_text()
    page.reload()
    assert page.locator(".secret").inner_text() == spares
    look(page)
    again = Room.signed_in(school, device, "/groups/")
    look(again)
    again.get_by_label("Code").fill(app.at(int(time.time()) + 30))
    press(again, "Sign in")
    sees(again, "Sample group")


def test_follow_ups_are_saved_together_closed_and_opened_again(school, device):
    room = played(school, device)
    for student in school.call("GET", f"groups/{room.call('GET', '')['group']}/")["students"][:2]:
        school.call("POST", "follow-ups/", student=student["id"], text="Ring home.")
    page = Room.signed_in(school, device, "/")
    page.get_by_text("2 follow-ups are open").click()
    page.get_by_label("Student0").fill("Rang home.")
    page.get_by_label("Student1").fill("Half typed")
    look(page)
    press(page, "Close it")
    expect(page.get_by_label("Student1")).to_have_value("Half typed")
    follow(page, "Closed follow-ups")
    sees(page, "Rang home.")
    look(page)
    press(page, "Open it again")
    expect(page.get_by_label("Student0")).to_have_value("Rang home.")


def test_an_address_is_changed_and_a_token_outlasts_a_reload(school, device):
    admin = Room.signed_in(school, device, "/")
    page = invite(admin, device, "Reviewer")
    admin.reload()
    follow(admin, "Change email")
    admin.get_by_label("New address").fill("moved@example.org")
    admin.locator("[name=reason]").fill("Our new domain.")
    look(admin)
    press(admin, "Ask them to confirm it")
    sees(admin, "waiting for them")
    look(admin)
    follow(page, "Settings")
    look(page)
    follow(page, "Confirm it")
    page.get_by_label("Password", exact=True).fill(ACCOUNT["password"])
    look(page)
    press(page, "Change it")
    sees(page, "You now sign in as moved@example.org")
    press(page, "Make a token")
    token = page.locator(".secret").inner_text()
    page.reload()
    sees(page, token)
    look(page)
    press(page, "I’ve kept it")
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)


def test_on_the_page_an_arabic_answer_stays_beside_its_writer(school, device):
    page = Room.signed_in(school, device, "/reports/")
    words = ["Ben", "حزين", "ليلى", "هادئ"]
    blocks = engines["jinja2"].env.get_template("parts/document.html").module.blocks
    html = str(blocks([Text("{}: {} · {}: {}".format(*words))]))
    lefts = page.evaluate(
        """([html, words]) => {
          document.querySelector("main").innerHTML = html;
          const text = document.querySelector("main p").firstChild, range = new Range();
          return words.map((word) => {
            range.setStart(text, text.data.indexOf(word));
            range.setEnd(text, text.data.indexOf(word) + word.length);
            return range.getBoundingClientRect().left;
          });
        }""",
        [html, words],
    )
    assert lefts == sorted(lefts)
