import re

import pyotp
import pytest
from django.core.exceptions import PermissionDenied

from people import accounts, organisations, passwords, second_factor, staffing, tokens
from people.models import Action, AuditEntry
from people.refusals import Invalid, Refused, TooFast
from records import notes
from tests.cast import PASSWORD, Therapy

NEW = {"password": "another sample password"}
NEWCOMER = {"name": "New", "email": "new@example.org", "roles": ["teacher"]}


def sign_in(client, staff):
    return client.post("/sign-in/", {"email": staff.email, "password": PASSWORD})


def enrol(staff):
    app = pyotp.TOTP(second_factor.new_secret())
    return app, second_factor.enrol(staff, app.secret, code=app.now())


def test_an_invitation_works_once_with_no_mail_server(admin, browser_of):
    invited = staffing.invite(admin, name="New", email="New@Example.org", roles=["teacher"])
    assert not invited.mailed
    client = browser_of()
    assert "too short" in client.post(invited.link, {"password": "short"}).text
    assert client.post(invited.link, NEW, follow=True).request["PATH_INFO"] == "/"
    assert "has been used" in browser_of().get(invited.link).text
    assert accounts.check_password("new@example.org", **NEW).organisation == admin.organisation


def test_a_link_runs_out_and_does_not_outlive_a_deactivation(admin, teacher, wait):
    keys = [passwords.link_for(each).split("/")[-2] for each in (admin, teacher)]
    for active in (False, True):
        staffing.set_active(admin, teacher.pk, active)
    assert passwords.owner_of(keys[0]) == admin
    with pytest.raises(Refused):
        passwords.owner_of(keys[1])
    wait(3 * 24 * 3600 + 1)
    with pytest.raises(Refused):
        passwords.owner_of(keys[0])


def test_an_admins_reset_needs_a_reason_that_its_owner_is_shown(admin, therapist, browser_of):
    before = browser_of(therapist)
    tokens.issue_token(therapist)
    with pytest.raises(Invalid):
        staffing.new_link(admin, therapist.pk)
    after = browser_of()
    after.post(staffing.new_link(admin, therapist.pk, reason="They rang me.").link, NEW)
    assert "They rang me." in after.get("/").text
    assert before.get("/").url.startswith("/sign-in/")
    assert not tokens.tokens_of(therapist)


def test_with_mail_a_reset_link_goes_only_to_its_owner(admin, therapist, delivered, browser_of):
    assert staffing.new_link(admin, therapist.pk, reason="Asked.").link is None
    for address in (therapist.email, "nobody@example.org"):
        page = browser_of().post("/sign-in/forgotten/", {"email": address}, follow=True)
        assert "will email it a link" in page.text
        passwords.mail_forgotten()
    assert [message.to for message in delivered()] == [[therapist.email]] * 2
    assert browser_of().post(re.search(r"http\S+", delivered()[1].body)[0], NEW).url == "/"


def test_a_new_invitation_or_reset_ends_the_earlier_ones_and_no_sign_in(admin, teacher, browser_of):
    invited, client = staffing.invite(admin, **NEWCOMER), browser_of(teacher)
    reset = staffing.new_link(admin, teacher.pk, reason="Asked.")
    for earlier in (invited, reset):
        later = staffing.new_link(admin, earlier.staff.pk, reason="It went astray.")
        assert [browser_of().get(each.link).status_code for each in (earlier, later)] == [409, 200]
    assert client.get("/groups/").status_code == 200


def test_after_a_reset_that_the_mail_server_refuses_nothing_says_that_a_link_was_made(
    admin, teacher, mail_refused, delivered, browser_of
):
    browser_of(admin).post(f"/people/{teacher.pk}/link/", {"reason": "They rang me."})
    delivered()
    assert "refused this mail" in browser_of(admin).get(f"/people/{teacher.pk}/").text
    assert "asked Aside to email you" in str(teacher.notices.get())
    entries = AuditEntry.objects.filter(action__startswith="password")
    assert [entry.action for entry in entries] == [Action.RECOVERY_ASK]


def test_nobody_is_told_of_the_removal_of_a_second_factor_that_they_never_had(admin, teacher):
    staffing.remove_second_factor(admin, teacher.pk, reason="Lost phone.")
    assert not teacher.notices.exists()


def test_deactivation_ends_every_sign_in_for_good(admin, teacher, browser_of):
    client = browser_of(teacher)
    for active in (False, True):
        staffing.set_active(admin, teacher.pk, active)
    assert client.get("/groups/").url.startswith("/sign-in/")
    assert sign_in(client, teacher).url == "/"


def test_someone_stays_an_admin_and_nobody_loses_a_role_that_has_groups(teacher, lesson):
    for roles, why in ((["teacher"], "stay an admin"), (["admin"], "Transfer"), ([], "Choose")):
        with pytest.raises(Invalid, match=why):
            staffing.set_roles(teacher, teacher.pk, roles=roles)
    assert staffing.set_roles(teacher, teacher.pk, roles=["admin", "teacher"]).roles == [
        "teacher",
        "admin",
    ]


def test_each_code_works_once_and_guessing_is_slowed(teacher, wait, browser_of):
    app, spares = enrol(teacher)
    wait(30)
    for code in (app.now(), spares[0].upper()):
        client = browser_of()
        assert sign_in(client, teacher).url == "/sign-in/code/"
        for page in ("/groups/", "/settings/second-factor/"):
            assert client.get(page).url.startswith("/sign-in/")
        assert client.post("/sign-in/code/", {"code": code}).url == "/"
        with pytest.raises(Invalid):
            accounts.check_credentials(teacher.email, PASSWORD, code)
    for _ in range(3):
        with pytest.raises(Invalid):
            accounts.check_credentials(teacher.email, PASSWORD)
    with pytest.raises(TooFast):
        accounts.check_credentials(teacher.email, PASSWORD, spares[1])


def test_a_password_link_does_not_get_round_the_second_factor(teacher, browser_of):
    enrol(teacher)
    assert browser_of().post(passwords.link_for(teacher), NEW).url == "/sign-in/code/"


def test_a_required_second_factor_is_set_up_before_anything_opens(admin, lesson, browser_of):
    teacher, client = lesson.teacher, browser_of()
    already = browser_of(teacher, HTTP_AUTHORIZATION=f"Token {tokens.issue_token(teacher)[1]}")
    organisations.set_rules(admin, needs_second_factor=True, reviews_everything=False)
    assert already.get("/groups/").url == "/settings/second-factor/"
    assert already.get("/api/v1/groups/").status_code == 403
    assert already.get(f"/sessions/{lesson.id}/run/").status_code == 200
    with pytest.raises(PermissionDenied):
        accounts.check_credentials(teacher.email, PASSWORD)
    page = client.get(sign_in(client, teacher).url).text
    assert client.get(f"/sessions/{lesson.id}/run/").url.startswith("/sign-in/")
    code = pyotp.TOTP(re.search(r"[A-Z2-7]{32}", page)[0]).now()
    page = client.post("/settings/second-factor/", {"code": code}, follow=True)
    assert "Your spare codes" in page.text
    assert client.get("/groups/").status_code == 200
    staffing.remove_second_factor(admin, teacher.pk, reason="Lost phone.")
    assert client.get("/groups/").url == "/settings/second-factor/"


def test_pages_lock_after_fifteen_idle_minutes_and_the_game_goes_on(teacher, browser_of, wait):
    note = Therapy(teacher).open().start().end()["Ana"]
    game, client = Therapy(teacher).open().start(), browser_of(teacher)
    run, page = f"/sessions/{game.id}/run/", f"/notes/{note.pk}/"
    wait(14 * 60)
    assert client.post("/awake/").status_code == 204
    wait(14 * 60)
    assert client.get(page).status_code == 200
    wait(14 * 60)
    client.post(f"{run}live", {"id": "1", "do": "sync"}, "application/json")
    wait(61)
    assert client.get(page).url == f"/unlock/?next={page}"
    assert client.post("/awake/").status_code == 302
    draft = {"revision": 0, "format": "dap", "plan": "Typed by a passer-by."}
    assert client.post(f"{page}save/", draft).status_code == 302
    assert not notes.get_note(teacher, note.pk).plan
    assert client.get(run).status_code == 200
    move = {"id": "2", "do": "move", "move": {"by": "gm", "move": "scene"}}
    game.session.refresh_from_db()
    assert (
        client.post(
            f"{run}live", {"id": "3", "do": "extend", "minutes": 30}, "application/json"
        ).json()["stage"]
        != "gone"
    )
    assert client.post(f"{run}live", move, "application/json").json()["reply"]["id"] == "2"
    assert client.post(f"/unlock/?next={page}", {"password": "guess"}).status_code == 200
    assert client.post(f"/unlock/?next={page}", {"password": PASSWORD}).url == page
    assert client.get(page).status_code == 200


def test_someone_who_works_alone_meets_none_of_it(lesson, browser_of):
    lesson.debrief()
    client = browser_of(lesson.teacher)
    client.post(f"/sessions/{lesson.id}/run/live", {"id": "1", "do": "end"}, "application/json")
    pages = ("/", "/groups/", "/reports/", f"/sessions/{lesson.id}/report/")
    words = r"(?i)\breview|\badmin|retention|second factor"
    assert not [page for page in pages if re.search(words, client.get(page).text)]
    staffing.invite(lesson.teacher, name="New", email="new@example.org", roles=["reviewer"])
    assert "Submit for review" in client.get(pages[-1]).text
