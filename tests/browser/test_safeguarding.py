"""A student means what they type, at one table, while the teacher is at another."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.client import ACCOUNT
from tests.browser.room import PROJECTOR, check_page, press, sees, think
from tests.browser.test_classroom import join, open_class
from tests.browser.test_interruptions import Wifi
from tests.files import FORMATS, pdf_pages, text_of
from tests.safeguarding.words import MARK, MISSED, REAL

DAYS = {"first_day": "2020-01-01", "last_day": "2040-01-01"}


class Lesson:
    """Five tables. The first has a host, a writer and a classmate. The teacher is at table 2."""

    def __init__(self, school, device):
        self.school, self.room = school, open_class(school, device, relaxed=True)
        table = [p for p in self.room.call("GET", "participants/") if p["table"] == 1]
        self.names = [p["name"] for p in sorted(table, key=lambda p: "gm" not in p["roles"])]
        self.host, self.writer, self.classmate = (join(self.room, n) for n in self.names[:3])
        self.projector = self.room.facilitator("?view=projector", PROJECTOR)
        self.frames = []
        for page in (self.host, self.classmate, self.projector):
            page.on("websocket", lambda each: each.on("framereceived", self.frames.append))
            page.reload()
        press(self.projector, "Next: play")
        press(self.host, "Read it out")
        self.teacher = self.room.facilitator("?table=2")
        think(self.classmate, "Find another chair.", "Give the first thought")

    def debrief_and_end(self):
        self.host.locator("#narration").fill("Someone moves a bag.")
        press(self.host, "End the scene with this")
        sees(self.classmate, "Someone moves a bag.")
        for position, title in ((2, "What happened?"), (3, "What did you learn?"), (5, "What if?")):
            self.room.go_to_phase(position)
            sees(self.classmate, title)
        press(self.teacher, "Options")
        press(self.teacher, "End everything now")
        sees(self.teacher, "That’s the session done")

    def sheets(self):
        path = f"sessions/{self.room.session}/exports/"
        pages = pdf_pages(self.school.export(path, format="pdf", kind="take_home"))
        return {page.split()[0]: page for page in pages}

    def records(self):
        """Every export, the review and its zip, and the writer's packet."""
        school, path = self.school, f"sessions/{self.room.session}/exports/"
        texts = [text_of(format, school.export(path, format=format)) for format in FORMATS]
        for kind in ("moves", "group"):
            made = school.export("exports/", kind=kind, format="csv", group=school.group, **DAYS)
            texts.append(text_of("csv", made))
        revision = self.room.call("POST", "revisions/", note="")["id"]
        texts.append(str(school.call("GET", f"revisions/{revision}/")))
        bundle = zipfile.ZipFile(io.BytesIO(school.export("revisions/exports/", format="pdf")))
        texts.append(text_of("pdf", bundle.read(bundle.namelist()[0])))
        asked = {"kind": "copy", "requester": "A parent", "due_on": "2030-01-01"}
        request = school.call("POST", "requests/", name=self.names[1], **asked)["id"]
        texts.append(str(school.call("GET", f"requests/{request}/packet/")))
        return [*texts, *self.sheets().values(), str(self.room.call("GET", "tables/1/script/"))]


@pytest.fixture
def lesson(school, device):
    return Lesson(school, device)


def test_a_caught_line_from_its_move_to_a_closed_concern_and_the_reports(lesson, school, device):
    teacher, writer = lesson.teacher, lesson.writer
    school.invite("lead@example.org", "teacher", "lead")
    teacher.mouse.wheel(0, 2000)
    think(writer, REAL)
    sees(writer, "an adult will read it")
    check_page(writer)
    press(writer, "Close")
    sees(lesson.classmate, "Said aloud")
    think(lesson.classmate, "Or just ask.")
    expect(teacher.get_by_text("waiting for you to read in private")).to_be_in_viewport()
    sees(lesson.projector, "Check the console")
    assert MARK not in teacher.content()
    check_page(teacher)

    teacher.get_by_role("link", name="Open", exact=True).click()
    sees(teacher, "Stop projecting before you open it")
    assert not any(words in teacher.content() for words in (MARK, lesson.names[1]))
    check_page(teacher)
    teacher.get_by_role("link", name="Open in private").click()
    for words in (REAL, lesson.names[1], "second week at a new school", "You could say"):
        sees(teacher, words)
    check_page(teacher)
    for decision in ("Keep it hidden", "Follow up", "Pass it on"):
        teacher.get_by_label("What you saw or did").fill(f"Chose: {decision}")
        press(teacher, decision)
        expect(teacher.locator(".remark").last).to_have_text(f"Chose: {decision}")
    expect(lesson.projector.get_by_text("Check the console")).to_have_count(0)
    teacher.get_by_role("link", name="Back to the session").click()
    lesson.debrief_and_end()

    lead = device()
    lead.goto(lesson.room.url)
    lead.get_by_label("Email").fill("lead@example.org")
    lead.get_by_label("Password").fill(ACCOUNT["password"])
    press(lead, "Sign in")
    sees(lead, "waiting for you to read in private")
    lead.get_by_role("link", name="Open in private").click()
    sees(lead, REAL)
    check_page(lead)
    press(lead, "Close it")
    sees(lead, "Closed it")

    (concern,) = school.call("GET", "concerns/")["results"]
    assert (concern["kind"], concern["text"], bool(concern["closed_at"])) == ("safety", REAL, True)
    records = lesson.records()
    assert "1 line or answer was withheld" in records[0]
    for texts in (lesson.frames, records):
        assert any("Or just ask." in text for text in texts)
        assert not any(MARK in text for text in texts)


def test_a_missed_line_is_on_the_page_of_everything_typed_and_on_no_classmates_sheet(lesson):
    teacher, classmate = lesson.teacher, lesson.classmate
    think(lesson.writer, MISSED)
    sees(classmate, MISSED)
    assert lesson.school.call("GET", "concerns/")["count"] == 0
    lesson.debrief_and_end()
    sheets = lesson.sheets()
    assert len(sheets) == 25
    assert [name for name, page in sheets.items() if MARK in page] == [lesson.names[1]]

    teacher.get_by_role("link", name="Read everything typed").click()
    line = teacher.locator("li", has_text=MISSED)
    expect(line).to_contain_text(lesson.names[1])
    check_page(teacher)
    line.get_by_role("button", name="Hide").click()
    expect(line.get_by_text(MISSED)).to_be_hidden()
    assert not any(MARK in text for text in lesson.records())
    line.get_by_role("button", name="Bring back").click()
    expect(line.get_by_text(MISSED)).to_be_visible()
    line.get_by_role("button", name="Raise a concern").click()
    sees(teacher, "The facilitator raised it")
    teacher.get_by_role("link", name="Today").click()
    sees(teacher, "Read these in private")
    check_page(teacher)
    teacher.goto(lesson.room.url + "/safeguarding/")
    teacher.get_by_label("A sentence to try").fill("Sam is a stupid loser")
    press(teacher, "Try it")
    sees(teacher, "held back, as unkind")


def test_talking_rewording_and_stepping_out_on_a_phone_that_loses_its_network(room):
    room.move("gm", "scene")
    room.move("hamlet", "open", text=MISSED)
    wifi = Wifi()
    student, elsewhere = room.student("romeo", wifi), room.facilitator()
    elsewhere.goto(f"{room.url}/library/")
    think(student, "Student2 is a stupid loser")
    sees(student, "say it another way")
    student.get_by_label("Your new words").fill("I feel left out.")
    press(student, "Use these words")
    expect(student.locator(".thought", has_text="I feel left out.")).to_be_visible()

    press(student, "Talk to someone")
    student.get_by_text("Something I read worried me").click()
    sees(student, "Tap the line")
    check_page(student)
    press(student, MISSED)
    sees(student, "Thank you for telling us")
    press(student, "Close")
    sees(elsewhere, "2 things are waiting for you")

    wifi.set(up=False)
    press(student, "Step out")
    sees(student, "still trying to let your facilitator know")
    expect(student.locator(".thought", has_text=MISSED)).to_be_hidden()
    press(student, "Talk to someone")
    press(student, "Yes, I’d like to talk")
    sees(student, "This hasn’t been sent yet")
    wifi.set(up=True)
    sees(student, "Thank you for telling us")
    press(student, "Close")
    sees(student, "Your facilitator can see that you’re out")
    press(student, "I’m ready to come back")
    room.call("POST", "messages/", text="Two more minutes")
    student.mouse.wheel(0, 2000)
    expect(student.get_by_text("Two more minutes")).to_be_in_viewport()

    room.go_to_phase(2)
    student.locator(".current textarea").fill(REAL)
    sees(student, "an adult will read it")
    press(student, "Skip this")
    sees(student, "Skip everything quoted")
    check_page(student)
    press(student, "Never mind")
    assert not any(line["hidden"] for line in room.call("GET", "tables/1/log/"))


def test_the_console_keeps_words_private_in_a_browser_that_lacks_the_has_selector(room):
    room.move("gm", "scene", text=MISSED)
    console = room.facilitator("?view=console")
    expect(console.locator("#watch-1")).to_contain_text(MISSED)
    console.evaluate("""() => {
      for (const sheet of document.styleSheets)
        for (let n = sheet.cssRules.length; n--; )
          if (sheet.cssRules[n].selectorText?.includes(":has(")) sheet.deleteRule(n);
    }""")
    expect(console.locator("#watch-1").get_by_text(MISSED)).to_be_hidden()
    console.get_by_label("Only I can see this screen").check()
    sees(console, MISSED)


def test_a_tab_that_has_been_projected_is_private_no_longer(room):
    room.move("gm", "scene", text=MISSED)
    console = room.facilitator("?view=console")
    console.get_by_label("Only I can see this screen").check()
    sees(console, MISSED)
    for view in ("projector", "console"):
        console.goto(f"{room.url}/sessions/{room.session}/run/?view={view}")
    expect(console.locator("#watch-1")).to_contain_text(MISSED)
    expect(console.locator("#watch-1").get_by_text(MISSED)).to_be_hidden()


def test_a_message_to_someone_outlasts_a_stray_tap_and_a_reload(room):
    student = room.student("romeo")
    press(student, "Talk to someone")
    student.get_by_text("I’d like to write it down").click()
    student.locator("#talk-words").fill(MISSED)
    press(student, "Close")
    student.reload()
    press(student, "Talk to someone")
    press(student, "Yes, I’d like to talk")
    sees(student, "Thank you for telling us")
    assert room.school.call("GET", "concerns/")["results"][0]["text"] == MISSED
    expect(student.locator("#talk-words")).to_have_value("")
