import re

import pytest

from people import accounts, addresses, identities, passwords, staffing, tokens
from people.models import Staff
from people.refusals import Invalid, Refused
from tests.cast import PASSWORD

NEW = "new@example.org"


def stored(staff):
    return Staff.objects.values_list("email", "new_email").get(pk=staff.pk)


def link_in(message):
    return re.search(r"http\S+", message.body)[0]


def entries(staff):
    found = staff.organisation.audit.filter(action__startswith="address", subject=staff.pk)
    return list(found.order_by("id").values_list("staff", "action"))


def test_without_mail_the_owners_password_changes_it_and_ends_older_links(teacher, browser_of):
    client, old, link = browser_of(teacher), teacher.email, passwords.link_for(teacher)
    page = client.post("/settings/address/", {"email": NEW, "password": "a guess"}).text
    assert "isn’t your password" in page
    assert NEW in page
    typed = {"email": "New@Example.org", "password": PASSWORD}
    assert f"sign in as {NEW}" in client.post("/settings/address/", typed, follow=True).text
    assert accounts.check_password(NEW, PASSWORD) == teacher
    with pytest.raises(Invalid):
        accounts.check_password(old, PASSWORD)
    client.post("/settings/address/", {"email": old, "password": PASSWORD})
    assert browser_of().get(link).status_code == 409
    assert entries(teacher) == [(teacher.pk, "address.change")] * 2


def test_with_mail_it_waits_for_the_link_and_the_old_address_is_told(
    teacher, delivered, browser_of
):
    old = teacher.email
    for address in ("typo@example.org", NEW):
        browser_of(teacher).post("/settings/address/", {"email": address, "password": PASSWORD})
        delivered()
    assert stored(teacher) == (old, NEW)
    mistyped, link = map(link_in, delivered())
    client = browser_of()
    back = client.post(client.get(link).url, {"email": old, "password": PASSWORD}).url
    client.post(mistyped, {"password": PASSWORD})
    assert stored(teacher) == (old, NEW)
    client.post(back, {"email": "other@example.org", "password": PASSWORD})
    assert stored(teacher) == (NEW, "")
    assert [message.to for message in delivered()[1:]] == [[NEW], [old]]
    assert "has been used" in client.get(link, follow=True).text


def test_an_admin_can_only_ask_and_gains_no_way_in(admin, therapist, delivered, browser_of):
    old = therapist.email
    asked = {"email": NEW, "reason": "Our new domain."}
    browser_of(admin).post(f"/people/{therapist.pk}/address/", asked)
    link = link_in(delivered().pop())
    browser_of(admin).post(link, {"password": PASSWORD})
    assert (stored(therapist), stored(admin)) == ((old, NEW), (admin.email, ""))
    staffing.new_link(admin, therapist.pk, reason="Asked.")
    passwords.forgot(NEW)
    passwords.mail_forgotten()
    assert [message.to for message in delivered()] == [[old]]
    with pytest.raises(Refused):
        identities.recognise(
            "google", {"sub": "1", "email": NEW, "email_verified": True, "hd": "x"}
        )
    assert "Our new domain." in browser_of(therapist).get("/settings/").text
    browser_of(therapist).post(link, {"password": PASSWORD})
    assert entries(therapist) == [(admin.pk, "address.ask"), (therapist.pk, "address.change")]


@pytest.mark.parametrize("undoing", ["owner", "admin", "time", "taken"])
def test_a_link_fails_once_it_is_cancelled_or_old_or_the_address_is_taken(
    admin, teacher, delivered, browser_of, wait, undoing
):
    addresses.change_for(admin, teacher.pk, email=NEW, reason="Married.")
    key = link_in(delivered()[0]).partition("=")[2]
    {
        "owner": lambda: browser_of(teacher).post("/settings/address/keep/"),
        "admin": lambda: browser_of(admin).post(f"/people/{teacher.pk}/address/keep/"),
        "time": lambda: wait(3 * 24 * 3600 + 1),
        "taken": lambda: staffing.invite(admin, name="New", email=NEW, roles=["teacher"]),
    }[undoing]()
    teacher.refresh_from_db()
    with pytest.raises(Refused):
        addresses.change_own(teacher, email=NEW, password=PASSWORD, key=key)
    assert stored(teacher)[0] == "teacher@example.org"


def test_a_mistyped_invitation_moves_at_once_and_its_link_stops_working(admin, browser_of):
    wrong = staffing.invite(admin, name="New", email="nwe@example.org", roles=["teacher"])
    page = browser_of(admin).post(f"/people/{wrong.staff.pk}/address/", {"email": NEW}, follow=True)
    assert browser_of().get(wrong.link).status_code == 409
    assert NEW in browser_of().get(re.search(r'class="secret">(.*?)<', page.text)[1]).text


def test_its_owner_sees_that_the_link_was_refused(teacher, mail_refused, delivered, browser_of):
    addresses.change_own(teacher, email=NEW, password=PASSWORD)
    assert "Not sent yet" in browser_of(teacher).get("/settings/").text
    delivered()
    assert "refused this mail" in browser_of(teacher).get("/settings/").text
    assert stored(teacher) == ("teacher@example.org", NEW)


def test_through_the_api_a_token_alone_is_not_enough(admin, teacher, browser_of):
    def put(actor, path, **body):
        client = browser_of(HTTP_AUTHORIZATION=f"Token {tokens.issue_token(actor)[1]}")
        return client.put(f"/api/v1/{path}", body, "application/json")

    asked = put(admin, f"staff/{teacher.pk}/address/", email=NEW, reason="Married.").json()
    assert (asked["staff"]["new_email"], asked["link"]) == (NEW, None)
    assert put(teacher, "address/", email=NEW, password="a guess").status_code == 400
    assert put(teacher, "address/", email=admin.email, password=PASSWORD).status_code == 400
    changed = put(teacher, "address/", email=NEW, password=PASSWORD).json()
    assert changed == {"email": NEW, "new_email": ""}
