"""Words that may be names, decided by a therapist and an admin."""

from playwright.sync_api import expect

from tests.browser.room import Room, press, sees
from tests.browser.test_admin import follow, invite, look

NAMES = "Ana Díaz\nGrace Park\nMax Roe\nWill Turner"


def start_request(admin, link, name):
    follow(admin, "Requests")
    follow(admin, link)
    admin.get_by_label("full name").fill(name)
    admin.get_by_label("Who is asking").fill("A parent")
    press(admin, "Find their records")


def test_a_note_a_packet_and_an_erasure_each_wait_for_the_right_person(school, device):
    group = school.call("POST", "groups/", name="Sample group", kind="therapy", names=NAMES)
    client = next(c for c in school.call("GET", "clients/")["results"] if "Ana" in str(c))
    held = {"title": "Cards", "starts_at": "2026-11-03T10:00:00Z", "minutes": {client["id"]: 30}}
    school.call("POST", "paper-sessions/", group=group["id"], **held)
    school.call("PUT", f"clients/{client['id']}/", consent="given", access_needs="Sits near Grace.")
    note = next(n for n in school.call("GET", "notes/")["results"] if n["client"] == client["id"])
    therapist = Room.signed_in(school, device, f"/notes/{note['id']}/")
    therapist.get_by_label("Your assessment").fill("Max 2 reminders. Shared with Will.")
    marked = therapist.locator("fieldset", has=therapist.locator("mark", has_text="Max"))
    marked.get_by_label("No: leave it").check()
    therapist.get_by_label("Plan").fill("Keep going.")
    sees(therapist, "Saved")
    therapist.reload()
    expect(marked.get_by_label("No: leave it")).to_be_checked()
    therapist.locator("#sign").click()
    sees(therapist, "This may name another student: Will.")
    look(therapist)
    therapist.get_by_label("Yes: write").last.check()
    therapist.locator("#sign").click()
    sees(therapist, "note is signed")

    admin = invite(therapist, device, "Admin")
    start_request(admin, "Answer a records request", "Ana María Díaz")
    admin.get_by_label("Ana Díaz").check()
    press(admin, "Read the packet")
    sees(admin, "Max 2 reminders. Shared with a peer.")
    sees(admin, "Sits near [name?].")
    sees(admin, "Sample Teacher has to say")
    expect(admin.get_by_role("button", name="release")).to_be_disabled()
    look(admin)
    follow(therapist, "Today")
    follow(therapist, "1 word may be")
    look(therapist)
    therapist.get_by_label("Yes").first.check()
    press(therapist, "Save")
    admin.reload()
    sees(admin, "Sits near [name].")
    press(admin, "I’ve read it: release")

    start_request(admin, "Erase a student", "Grace Park")
    press(admin, "See what would be erased")
    sees(admin, "1 word that you may not read could be their name")
    assert "Sits near" not in admin.content()
    look(admin)
    admin.get_by_label("can’t be undone").check()
    press(admin, "Erase Grace Park")
    sees(admin, "Sample Teacher: 1 word")
    look(admin)
    therapist.reload()
    follow(therapist, "1 word may be")
    look(therapist)
    therapist.get_by_label("Yes").first.check()
    press(therapist, "Save")
    admin.reload()
    sees(admin, "No word is waiting")
    assert school.call("GET", f"clients/{client['id']}/")["access_needs"] == "Sits near [name]."
