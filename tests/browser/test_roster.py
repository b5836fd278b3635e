"""A class list that is saved over a bad connection."""

from playwright.sync_api import expect

from tests.browser.room import PHONE, Room, check_page, press, sees


def lose_the_reply(route):
    route.fetch()
    route.abort()


def test_a_save_that_fails_keeps_the_preview_and_can_be_pressed_again(school, device):
    page = Room.signed_in(school, device, "/groups/new/")
    page.get_by_label("Students").fill("Ana Sample\nBen Sample")
    sees(page, "2 students")
    press(page, "Save the group")
    sees(page, "give a name")
    page.get_by_label("Group name").fill("9B")

    page.route("**/groups/new/", lose_the_reply, times=1)
    press(page, "Save the group")
    sees(page, "Aside didn’t answer")
    sees(page, "2 students")
    check_page(page)
    page.context.clear_cookies(name="aside_csrf")  # as signing in again elsewhere would
    press(page, "Save the group")
    expect(page.get_by_role("heading", name="9B")).to_be_visible()
    assert [group["name"] for group in school.call("GET", "groups/")["results"]] == [
        "9B",
        "Sample group",
    ]

    page.get_by_role("link", name="Add or update students").click()
    page.get_by_label("Students").fill("Ana Sample\nCy Sample")
    removal = page.get_by_label("Remove Ben Sample")
    removal.check()
    page.route("**/roster/", lambda route: route.fulfill(status=503), times=1)
    press(page, "Save these changes")
    sees(page, "Aside didn’t answer")
    expect(removal).to_be_checked()
    press(page, "Try again")
    sees(page, "The list is up to date.")
    expect(page.get_by_text("Ben Sample")).to_have_count(0)


def test_a_list_that_is_changed_after_a_lost_reply_corrects_the_same_group(school, device):
    page = Room.signed_in(school, device, "/groups/new/")
    page.get_by_label("Students").fill("Ana Sample\nBne Sample")
    sees(page, "2 students")
    page.get_by_label("Group name").fill("9V")
    page.route("**/groups/new/", lose_the_reply, times=1)
    press(page, "Save the group")
    sees(page, "Aside didn’t answer")
    page.get_by_label("Group name").fill("9B")
    page.get_by_label("Students").fill("Ana Sample\nBen Sample\nCy Sample")
    sees(page, "3 students")
    press(page, "Save the group")
    expect(page.get_by_role("heading", name="9B")).to_be_visible()

    page.go_back()
    page.get_by_label("Group name").fill("9C")
    page.get_by_label("Students").fill("Dee Sample")
    sees(page, "1 student")
    press(page, "Save the group")
    expect(page.get_by_role("heading", name="9C")).to_be_visible()
    corrected, other, _sample = school.call("GET", "groups/")["results"]
    students = school.call("GET", f"groups/{corrected['id']}/")["students"]
    assert (corrected["name"], other["name"]) == ("9B", "9C")
    assert [each["name"] for each in students] == ["Ana Sample", "Ben Sample", "Cy Sample"]


def test_corrections_outlast_an_edit_of_the_list_and_are_saved(school, device):
    page = Room.signed_in(school, device, "/groups/new/", PHONE)
    text = "Mighty Owls\nRobert Diaz (Rae)\nMary Ann Ito (IEP)\nAnna List\nPage 1 of 1"
    page.get_by_label("Group name").fill("9B")
    page.get_by_label("Students").fill(text)
    sees(page, "3 students")
    page.get_by_role("checkbox", name="Mighty Owls").uncheck()
    page.get_by_role("checkbox", name="Anna List").check()
    page.get_by_label("What to call Mary Ann Ito").fill("Mary Ann")
    press(page, "Call them “Rae”")
    sees(page, "Left out by you")
    check_page(page)
    page.get_by_label("Students").fill(f"Novak, Milo\n{text}")
    sees(page, "Row 2 · Left out by you")
    press(page, "Save the group")
    expect(page.locator(".tiles b")).to_have_text(["Anna", "Mary Ann", "Milo", "Rae"])


def test_a_latecomer_who_is_listed_is_asked_about(school, device):
    room = Room(school, device)
    page, listed = room.facilitator(), room.call("GET", "participants/")
    name = listed[0]["name"]
    press(page, "People")
    for answer, more in ((f"It’s {name}", 0), ("It’s another child", 1)):
        page.get_by_label("Someone who isn’t on the list").fill(name)
        page.get_by_role("button", name="Add", exact=True).click()
        sees(page, "Is this the same child, or another?")
        check_page(page)
        press(page, answer)
        expect(page.get_by_label("Someone who isn’t on the list")).to_have_value("")
        assert len(room.call("GET", "participants/")) == len(listed) + more


def test_one_child_chosen_for_two_rows_can_be_put_right(school, device):
    group = school.call("POST", "groups/", name="9B", names="Ana Sample")
    page = Room.signed_in(school, device, f"/groups/{group['id']}/roster/")
    page.get_by_label("Students").fill("Ash Other\nBen Other")
    for name in ("Ash", "Ben"):
        page.get_by_label(f"Who {name} Other is").select_option(index=1)
    sees(page, "Row 2 can’t be that child")
    page.get_by_label("Who Ben Other is").select_option("new")
    sees(page, "1 new, 1 renamed")
    press(page, "Save these changes")
    sees(page, "The list is up to date.")
    ash, _ben = school.call("GET", f"groups/{group['id']}/")["students"]
    assert (ash["id"], ash["name"]) == (group["students"][0]["id"], "Ash Other")
