"""Each game, played to its end."""

import json

from playwright.sync_api import expect

from aside.replaying import replay_files
from tests.browser.room import Room, check_page, press, sees, think

CAST = ("p1", "p2", "p3")


def peek(page):
    press(page, "See my secret")
    peephole = page.get_by_role("button", name="Press and hold to look")
    peephole.hover()
    page.mouse.down()
    secret = page.locator(".peephole").inner_text()
    page.mouse.up()
    expect(peephole).to_be_visible()
    press(page, "Close")
    return "You have the Gift" in secret


def toss(page, *coins):
    expect(page.locator("dialog[open] fieldset")).to_have_count(len(coins))
    for row, coin in zip(page.locator("dialog[open] fieldset").all(), coins, strict=True):
        row.get_by_label(coin).check()
    press(page, "Use these")


def test_the_thought_police_on_three_phones_from_the_deal_to_the_reveal(school, device, tmp_path):
    room = Room(school, device, CAST, scenario="the-family", real_dice=True)
    teacher = room.facilitator()
    nan, carol, dev = students = [room.student(seat) for seat in CAST]
    sees(nan, "Carol is Nan’s daughter")
    for page in (teacher, nan):
        check_page(page)
    press(teacher, "Deal the secret")
    (telepath,) = [
        name for name, page in zip(("Nan", "Carol", "Dev"), students, strict=True) if peek(page)
    ]
    expect(teacher.get_by_role("button", name="See my secret")).to_have_count(0)

    nan.get_by_role("checkbox", name="Carol").check()
    nan.get_by_text("Ideas for a scene").click()
    press(nan, "Washing up")
    press(nan, "Start the scene")
    dev.get_by_text("What are you really thinking?").locator("visible=true").click()
    dev.get_by_label("What did they just say?").fill("Of course, Mum.")
    press(dev, "Ask Carol")
    carol.get_by_label("What are you really thinking?").fill("Not again.")
    press(carol, "That’s what I think")
    expect(teacher.locator(".spoken")).to_contain_text("Of course, Mum.")
    expect(teacher.locator(".unspoken")).to_contain_text("Not again.")
    check_page(carol)
    press(carol, "Block")
    toss(carol, "Tails")
    press(carol, "Hold out")
    nan.get_by_label("Name the price").fill("No lift on Sunday.")
    press(nan, "That’s the price")
    sees(dev, "No lift on Sunday.")
    for page in (carol, dev):
        page.locator("#pass").click()
    for page in (carol, dev):
        press(page, "Accuse Nan")
    sees(teacher, "Nan faces the coins")
    press(teacher, "Give the verdict")
    toss(teacher, "Heads", "Tails")
    sees(teacher, "Carol’s coin for a reward")
    toss(teacher, "Heads", "Tails")
    sees(nan, "Carol and Dev accused Nan, who was reported.")
    check_page(dev)
    press(teacher, "Reveal the secret")
    for page in (teacher, *students):
        sees(page, f"{telepath} had the Gift.")
    check_page(teacher)

    teacher.goto(teacher.url.replace("/run/", "/log/"))
    with teacher.expect_download() as download:
        teacher.get_by_role("link", name="as a script").click()
    assert json.loads(download.value.path().read_bytes())["moves"][-1]["move"] == "continue"
    assert replay_files([download.value.path()]) == 0


def test_a_table_makes_its_own_cast_on_one_screen_and_passes_it_round(school, device):
    room = Room(school, device, (), scenario="your-own-cast", unheld=CAST)
    teacher = room.facilitator()
    teacher.get_by_role("checkbox", name="Exile").first.check()
    press(teacher, "Pass the Act")
    teacher.get_by_label("A family, a street").fill("A lighthouse.")
    press(teacher, "That’s the setting")
    for seat, name in zip(CAST, ("Ada", "Bo", "Cal"), strict=True):
        teacher.locator(f"#seat-{seat}").click()
        teacher.locator(f"#card-{seat}-name").fill(name)
        press(teacher, "Save the card")
        expect(teacher.locator(f"#seat-{seat} b")).to_have_text(name)
    for other, gaps in (("Ada", 2), ("Bo", 0)):
        teacher.get_by_text("Add a relationship").click()
        press(teacher, f"With {other}")
        expect(teacher.locator("line.gap")).to_have_count(gaps)
    press(teacher, "Deal the secret")
    press(teacher, "Options")
    press(teacher, "Start table mode")
    gifted = []
    for seat in CAST:
        teacher.locator(f"#seat-{seat}").click()
        gifted.append(peek(teacher))
    assert sum(gifted) == 1


def test_screwed_in_turns_with_a_student_as_game_master(school, device):
    room = Room(
        school,
        device,
        ("romeo", "hamlet", "gm"),
        options={"turn_order": "round"},
        lead="Sam",
        pronouns="they",
    )
    romeo, hamlet, master = (room.student(seat) for seat in ("romeo", "hamlet", "gm"))
    press(master, "start the scene")
    sees(master, "invite Romeo to give the first thought")
    sees(romeo, "They have their tray.")
    think(romeo, "Sit down.", "Give the first thought")
    expect(romeo.get_by_role("button", name="Build")).to_have_count(0)
    for lap, page in ((1, hamlet), (2, romeo), (2, hamlet), (3, romeo), (3, hamlet)):
        sees(page, f"Lap {lap} of 3")
        expect(page.locator("#pass")).to_be_enabled()
        page.locator("#pass").click()
    sees(master, "Hamlet passed. Hamlet earned a token.")
    check_page(master)
    press(master, "End the scene with this")
    press(master, "End the story")
    sees(romeo, "Say your own name")


def test_a_new_teacher_rehearses_alone_from_the_first_page(school, device):
    teacher = Room.signed_in(school, device, "/")
    press(teacher, "Try it alone")
    press(teacher, "Start play")
    press(teacher, "start the scene")
    sees(teacher, "not looking up on purpose")
    press(teacher, "Debrief")
    press(teacher, "Next step")
    sees(teacher, "4 of 4 have answered")
