from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.room import LAPTOP, check_page, press, sees, think


def schedule_from_first_run(teacher, server):
    teacher.goto(server.setup_link)
    teacher.get_by_label("Your name").fill("Sample Teacher")
    teacher.get_by_label("School or practice").fill("Sample School")
    teacher.get_by_label("Email").fill("teacher@example.org")
    teacher.get_by_label("Password").fill("a sample password")
    check_page(teacher)
    press(teacher, "Create my account")
    check_page(teacher)
    teacher.get_by_role("link", name="Make a group").click()
    teacher.get_by_label("Group name").fill("Sample class")
    teacher.locator("[name=names]").fill("Ana Sample\nBen Sample\nZoë Sample")
    press(teacher, "Save the group")
    teacher.get_by_role("link", name="Schedule a session").click()
    check_page(teacher)
    press(teacher, "Schedule it")
    check_page(teacher)
    press(teacher, "Open the session")


def settle(teacher):
    """Rolls off any ties first. The dice are the server's, so either side may win."""
    while True:
        button = teacher.locator("#roll:visible, #settle:visible")
        expect(button).to_be_enabled()
        done = button.get_attribute("id") == "settle"
        button.click()
        if done:
            return expect(teacher.locator("#contest")).to_have_count(0)


def test_a_facilitator_and_three_students_go_from_first_run_to_the_pdf(server, device):
    teacher = device(LAPTOP)
    schedule_from_first_run(teacher, server)
    code = teacher.locator(".code b").inner_text().lower()
    ana, ben, zoe = students = [device(), device(color_scheme="dark"), device()]
    for page, name, voice in zip(
        students, ("Ana", "Ben", "Zoë"), ("Romeo", "Hamlet", "Horatio"), strict=True
    ):
        page.goto(f"{server.url}/join")
        page.get_by_label("Session code").fill(code)
        press(page, "Join")
        press(page, name)
        press(page, voice)
        sees(page, f"{name}, you’re {voice}.")
    sees(teacher, "3 of 3 students have joined.")
    check_page(teacher)
    check_page(ben)

    press(teacher, "Start play")
    sees(teacher, "start the scene")
    press(teacher, "Options")
    teacher.get_by_label("First thought").select_option(label="No countdown")
    teacher.get_by_label("Sides and tokens").select_option(label="No countdown")
    press(teacher, "Close")
    press(teacher, "start the scene")
    think(ana, "Just sit down.", "Give the first thought")
    think(ben, "What if it is saved for someone?")
    expect(ben.get_by_role("button", name="Object")).to_have_count(0)
    press(zoe, "Object")
    sees(ana, "Horatio objects to thought 2")
    settle(teacher)
    sees(ana, "Horatio and Hamlet each earned a token.")

    zoe.get_by_text("Start a new plan").click()
    zoe.get_by_role("checkbox", name="Just sit down.").check()
    think(zoe, "I could ask if it is free.", "Make the challenge")
    press(ana, "Back it")
    sees(ana, "Go against it")
    press(teacher, "Roll the dice")
    press(ben, "Re-roll")
    sees(zoe, "Hamlet spent a token")
    for page in (teacher, ben, zoe):
        check_page(page)
    settle(teacher)
    teacher.locator("#narration").fill("Someone moves a bag.")
    press(teacher, "End the scene with this")
    sees(ben, "Someone moves a bag.")

    press(teacher, "Debrief")
    sees(ana, "Say your own name")
    for step in range(2, 8):
        press(teacher, "Next step")
        for page in students:
            sees(page, f"Step {step} of 7")
        if step == 3:
            sees(ana, "Just sit down.")
            ana.locator(".current textarea").fill("Nobody minded.")
            teacher.get_by_label("What the group said").first.fill("He guessed wrong.")
            sees(teacher, "1 of 3 have answered")
            check_page(teacher)
            check_page(ben)
    press(teacher, "End the session")
    sees(zoe, "Thank you for playing")

    teacher.get_by_role("link", name="Read the report").click()
    check_page(teacher)
    with teacher.expect_download() as download:
        press(teacher, "Download PDF")
    text = " ".join(page.extract_text() for page in PdfReader(download.value.path()).pages)
    for expected in ("Zoë", "I could ask if it is free.", "Nobody minded.", "He guessed wrong."):
        assert expected in text
    teacher.get_by_role("link", name="Log", exact=True).click()
    sees(teacher, "Horatio challenged the plan with thought 3.")
    check_page(teacher)
    teacher.goto(f"{server.url}/api/v1/")
    sees(teacher, "/api/v1/calendar/")


def test_a_facilitator_runs_the_table_from_one_screen_with_real_dice(server, device):
    def roll(button, *totals):
        press(teacher, button)
        for field, total in zip(teacher.get_by_role("spinbutton").all(), totals, strict=True):
            field.fill(str(total))
        press(teacher, "Use these")

    teacher = device(LAPTOP)
    schedule_from_first_run(teacher, server)
    press(teacher, "Start play")
    sees(teacher, "The game needs 2 to 6 voices.")
    for voice in ("Romeo", "Hamlet"):
        teacher.get_by_role("checkbox", name=voice).check()
    press(teacher, "Start play")
    sees(teacher, "start the scene")
    press(teacher, "Options")
    teacher.get_by_label("Dice", exact=True).select_option(label="Real dice")
    press(teacher, "Close")
    press(teacher, "start the scene")
    press(teacher, "Give the first thought")
    press(teacher, "Hamlet")
    teacher.get_by_text("Start a new plan").click()
    think(teacher, "Wait.", "Make the challenge")
    roll("Roll the dice", 9, 9)
    sees(teacher, "A tie at the top.")
    roll("Roll the tie-break", 4, 8)
    press(teacher, "Settle it")
    expect(teacher.locator(".struck")).to_contain_text("Said aloud")
    roll("Say no", 10)
    press(teacher, "Settle it")
    sees(teacher, "Bill is frozen")
    press(teacher, "Romeo")
    roll("Say no to the no", 11)
    press(teacher, "Settle it")
    sees(teacher, "Romeo got Bill moving again.")
    press(teacher, "Undo")
    sees(teacher, "Romeo says no to the no")

    press(teacher, "Options")
    press(teacher, "Start table mode")
    teacher.goto(f"{server.url}/groups/")
    press(teacher, "Settle it")
    teacher.get_by_role("link", name="Unlock").click()
    teacher.get_by_label("Password").fill("a sample password")
    press(teacher, "Unlock")
    press(teacher, "Debrief")
    press(teacher, "How do you feel?")
    teacher.get_by_text("Scribe for one student").click()
    teacher.get_by_label("Ben", exact=True).fill("Amused")
    expect(teacher.locator("[data-state=saved]")).to_be_visible()
    teacher.goto(teacher.url.replace("/run/", "/report/"))
    sees(teacher, "Ben (scribed): Amused")
