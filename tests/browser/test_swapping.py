from playwright.sync_api import expect

from tests.browser.room import check_page, press, sees
from tests.browser.test_debrief import played


def test_words_being_typed_stay_with_their_question_when_the_moment_is_swapped(school, device):
    room, roles = played(school, device, "screwed", on_devices=True)
    room.call("PUT", "debrief/phase/", position=2)
    teacher, phone = room.facilitator(), room.student(roles[0])
    boxes = phone.locator(".current textarea")
    boxes.press_sequentially("He expected")
    sees(teacher, "1 of 5 have answered")
    press(teacher, "Swap the moment")
    sees(phone, "Your question now")
    phone.keyboard.type(" the worst.")
    expect(boxes.first).to_have_value("He expected the worst.")
    boxes.last.fill("To hide.")
    teacher.get_by_text("1 of 5 have answered · 2 answers in all").click()
    sees(teacher, "He expected the worst.")
    given = room.call("GET", "debrief/")["phases"][2]["prompts"][0]["answers"]
    assert [(each["question"][:10], each["text"]) for each in given] == [
        ("Here is Bi", "He expected the worst."),
        ("In scene 1", "To hide."),
    ]
    for page in (teacher, phone):
        check_page(page)


def test_a_show_of_hands_is_not_carried_over_to_a_swapped_moment(school, device):
    room, _roles = played(school, device, "screwed", on_devices=True)
    phases = room.call("GET", "debrief/")["phases"]
    phase, prompt = next((f, p) for f in phases for p in f["prompts"] if p["kind"] == "traps")
    room.call("PUT", "debrief/phase/", position=phase["position"])
    teacher = room.facilitator()
    counting = teacher.locator(f"#count-{prompt['id']}")
    counting.locator("summary").click()
    boxes = counting.get_by_label(prompt["tally"][0]["label"])
    boxes.fill("3")
    expect(counting.get_by_text("Saved", exact=True)).to_be_visible()
    other = prompt["askings"][0]["others"][0]
    room.call("PUT", f"tables/1/prompts/{prompt['id']}/moment/", moment=other)
    expect(counting).to_contain_text("Asked earlier")
    assert [box.input_value() for box in boxes.all()] == ["3", ""]
    boxes.last.fill("1")
    expect(counting.get_by_text("Saved", exact=True).last).to_be_visible()
    prompts = room.call("GET", "debrief/")["phases"][phase["position"]]["prompts"]
    assert [show["counts"][0] for each in prompts for show in each["shows_of_hands"]] == [3, 1]
