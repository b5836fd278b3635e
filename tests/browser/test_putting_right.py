"""Slips, and the way back from each."""

import pytest
from playwright.sync_api import expect

from tests.browser.room import LAPTOP, PHONE, Room, check_page, press, sees, think


def test_absent_by_mistake_and_the_phone_carries_on(school, device):
    room = Room(school, device)
    room.move("gm", "scene", text="The tray tips.")
    student = room.student("romeo")
    student.locator("#thought").fill("Half a thought")
    (person,) = [p for p in room.call("GET", "participants/") if p["roles"] == ["romeo"]]
    room.call("PUT", f"participants/{person['id']}/", attendance="absent")
    sees(student, "Waiting for your facilitator")
    room.call("PUT", f"participants/{person['id']}/", attendance="here")
    expect(student.locator("#thought")).to_have_value("Half a thought")
    think(student, "A whole thought", "Give the first thought")


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_a_paper_session_is_logged_moved_voided_and_its_group_archived(school, device, size):
    names = "Ari Sample\nBo Sample\nCleo Sample"
    group = school.call("POST", "groups/", name="Tuesdays", names=names, kind="therapy")["id"]
    school.call("POST", f"groups/{group}/students/", names="Drew Sample")
    ari = school.call("GET", "clients/")["results"][0]["id"]
    for example in school.call("GET", "goal-examples/"):
        if example["measure"] == "rating":
            school.call("POST", f"clients/{ari}/goals/", **example)
    page = Room.signed_in(school, device, f"/groups/{group}/", size)
    page.get_by_role("link", name="played on paper").click()
    page.get_by_label("What you played").fill("Left on read")
    page.get_by_label("Bo Sample").fill("0")
    check_page(page)
    press(page, "Log it")
    page.get_by_label("Date").fill("2026-11-03")
    page.get_by_label("Ratings, from 1 to 5").first.fill("4")
    press(page, "Save minutes and marks")
    sees(page, "3 Nov")
    check_page(page)
    press(page, "Void this meeting")
    sees(page, "This meeting is voided")
    check_page(page)
    press(page, "Restore it")
    page.goto(f"{school.server.url}/clients/{ari}/")
    page.get_by_role("link", name="Edit").first.click()
    page.get_by_label("Target").fill("5")
    page.get_by_label("To every session").check()
    check_page(page)
    press(page, "Save the goal")
    sees(page, "5 or more")
    press(page, "Discharge")
    sees(page, "Their file is kept")
    check_page(page)
    page.goto(f"{school.server.url}/groups/{group}/edit/")
    press(page, "Archive this group")
    sees(page, "This group was archived")
    sees(page, "On paper")
    check_page(page)
