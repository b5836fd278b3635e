import random
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import pairwise

import pytest
from django.db import connection
from django.utils import timezone

from people import addresses, groups, passwords, staffing
from people.models import Mail, Role
from people.refusals import Refused, TooFast
from people.services import outbox, smtp, status
from people.services.problems import Problem
from records.safeguarding import decisions, escalation
from sessions_app import reminding, scheduling
from sessions_app.concerns.talk import ask_to_talk
from tests.cast import PASSWORD, Lesson, make_colleague
from tests.services.servers import PASSWORD as MAIL_PASSWORD


def invite(admin, name):
    return staffing.invite(admin, name=name, email=f"{name}@example.org", roles=["teacher"])


def standing(mail):
    return Mail.objects.values_list("status", "problem").get(pk=mail.pk)


def soon(teacher):
    lesson = Lesson(teacher, starts_at=timezone.now() + timedelta(hours=3))
    reminding.send_reminders()
    return lesson


def test_one_recipients_trouble_holds_up_nobody_else(admin, server, wait):
    replies = {"gone": "550 5.1.1 No", "full": "452 4.2.2 Full", "odd": "hang up", "fine": "250 OK"}
    server.replies = {f"{name}@example.org": reply for name, reply in replies.items()}
    mails = [invite(admin, name).mail for name in replies]
    assert server.logins == 0  # the page didn't wait for it
    outbox.send_due()
    assert [*map(standing, mails)] == [
        ("failed", "recipient"),
        ("waiting", "deferred"),
        ("waiting", "interrupted"),
        ("sent", ""),
    ]
    server.replies = {}
    wait(30)
    outbox.send_due()
    assert server.recipients == ["fine@example.org", "full@example.org", "odd@example.org"]


def test_a_refused_login_is_tried_once_for_all_less_and_less_often_and_then_no_more(
    admin, teacher, delivered, wait, monkeypatch
):
    times = []

    def refuse(*_):
        times.append(timezone.now())
        raise Problem("login")

    monkeypatch.setattr(smtp, "deliver", refuse)
    for each in (admin, teacher):
        passwords.forgot(each.email)
    passwords.mail_forgotten()
    for _ in range(150):
        delivered()
        wait(30)
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(times)]
    assert gaps == [30, 60, 120, 240, 480, 900, 900]
    assert [*map(standing, Mail.objects.all())] == [("failed", "login")] * 2


def test_a_test_that_gets_through_releases_what_was_held_up(admin, server, browser_of, wait):
    server.password = "another"
    invite(admin, "new")
    outbox.send_due()
    server.password = MAIL_PASSWORD
    outbox.send_due()
    assert not server.mail
    status.send_test(admin)
    outbox.send_due()
    assert server.recipients == [admin.email, "new@example.org"]
    assert status.services(admin)[0].state == "working"
    link = re.search(r"http\S+", server.mail[1].get_content())[0]
    assert browser_of().get(link).status_code == 200


def test_no_row_holds_a_link_or_a_name_and_a_reminder_is_worded_as_it_goes(
    admin, teacher, delivered, wait
):
    link, lesson = invite(admin, "new").link, soon(teacher)
    stored = str(list(Mail.objects.values()))
    assert Mail.objects.count() == 2
    assert not any(word in stored for word in (link[-20:-1], "http", "Sample group"))
    groups.update_group(teacher, lesson.group.pk, name="Ana and friends")
    assert delivered()[1].subject == "Reminder: Aside session"
    wait(30 * 24 * 3600 + 1)
    outbox.discard_old_mail()
    assert not Mail.objects.exists()


@pytest.mark.parametrize("since", ["started", "cancelled", "moved", "switched off", "left"])
def test_a_reminder_that_no_longer_applies_is_dropped(admin, teacher, delivered, wait, since):
    lesson = soon(teacher)
    later = lesson.plan | {"starts_at": timezone.now() + timedelta(hours=5)}
    {
        "started": lambda: wait(3 * 3600 + 1),
        "cancelled": lambda: scheduling.cancel(teacher, lesson.id),
        "moved": lambda: scheduling.reschedule(teacher, lesson.id, **later),
        "switched off": lambda: reminding.set_reminders(teacher, False),
        "left": lambda: staffing.set_active(admin, teacher.pk, False),
    }[since]()
    assert (delivered(), teacher.mails.get().status) == ([], "dropped")


def test_whatever_ends_a_link_stops_its_mail(admin, teacher, therapist, delivered):
    used, mistyped = invite(admin, "used"), invite(admin, "nwe")
    passwords.use_link(used.link.split("/")[-2], password=PASSWORD)
    addresses.change_for(admin, mistyped.staff.pk, email="new@example.org")
    staffing.new_link(admin, teacher.pk, reason="Asked.")
    for active in (False, True):
        staffing.set_active(admin, teacher.pk, active)
    addresses.change_own(therapist, email="other@example.org", password=PASSWORD)
    addresses.cancel(therapist, therapist.pk)
    assert Mail.objects.count() == 5
    assert [each.to for each in delivered()] == [["new@example.org"]]


def test_a_mail_is_not_sent_twice_by_two_workers_nor_lost_with_one(
    admin, delivered, wait, monkeypatch
):
    def die(*_):
        outbox.send_due()  # another worker's sweep, which would come back here if it took the mail
        raise SystemExit

    invite(admin, "new")
    with monkeypatch.context() as patch:
        patch.setattr(smtp, "deliver", die)
        with pytest.raises(SystemExit):
            outbox.send_due()
    assert not delivered()
    wait(outbox.LOST_AFTER)
    assert len(delivered()) == len(delivered()) == 1


@pytest.mark.parametrize("seed", range(3))
def test_whatever_the_server_does_each_mail_goes_once_in_time_or_ends_as_failed(
    admin, delivered, wait, monkeypatch, seed
):
    chance, taken = random.Random(seed), {}
    troubles = [Problem("silent"), Problem("deferred"), Problem("recipient", final=True), None]

    def deliver(address, *_):
        if trouble := chance.choices(troubles, [6, 3, 1, 2])[0]:
            raise trouble
        taken.setdefault(address, []).append(timezone.now())

    monkeypatch.setattr(smtp, "deliver", deliver)
    for number in range(20):
        invite(admin, f"new{number}")
        delivered()
        wait(chance.choice([1, 40, 1_000, 90_000]))
    wait(3 * 24 * 3600)
    delivered()
    assert {mail.status for mail in Mail.objects.all()} == {"sent", "failed"}
    for mail in Mail.objects.all():
        in_time = [at < mail.expires_at for at in taken.get(mail.address, [])]
        assert in_time == ([True] if mail.status == "sent" else [])


def test_a_lead_who_cannot_be_mailed_is_named_to_the_admin_and_the_facilitator(
    lesson, teacher, admin, server, browser_of, api
):
    staffing.set_roles(admin, teacher.pk, roles=["teacher"])
    lead, other = (make_colleague(teacher, name, Role.LEAD) for name in ("lead", "other"))
    server.replies = {lead.email: "550 5.1.1 No"}
    invite(admin, "new")
    ask_to_talk(lesson.players["Cy"], lesson.id)
    concern = lesson.session.concerns.get()
    decisions.decide(teacher, concern.pk, action="pass")
    escalation.escalate_and_tell()
    outbox.send_due()
    assert server.recipients == [other.email, "new@example.org"]  # a concern goes first

    def warnings():
        pages = [(admin, "/people/"), (teacher, f"/concerns/{concern.pk}/")]
        return [f"couldn’t email {lead}" in browser_of(who).get(at).text for who, at in pages]

    assert warnings() == [True, True]
    assert api(teacher).get(f"/api/v1/concerns/{concern.pk}/").json()["unreached"] == [lead.name]
    failed, _invitation = api(admin).get("/api/v1/mail/").json()["results"]
    server.replies = {}
    assert api(admin).post(f"/api/v1/mail/{failed['id']}/again/").status_code == 202
    assert api(admin).post(f"/api/v1/mail/{failed['id']}/again/").status_code == 404
    outbox.send_due()
    assert (warnings(), server.recipients[2:]) == ([False, False], [lead.email])


def test_an_admin_sees_nothing_of_another_organisations_mail_or_of_reminders_that_went(
    admin, teacher, stranger, server, browser_of, api
):
    before = api(stranger).get("/api/v1/services/").json()
    soon(teacher)
    outbox.send_due()
    server.password = "another"
    mail = invite(admin, "new").mail
    outbox.send_due()
    assert (server.recipients, list(status.mail_of(admin))) == ([teacher.email], [mail])
    assert "new@example.org" in browser_of(admin).get("/services/").text
    assert "new@example.org" not in browser_of(stranger).get("/services/").text
    assert api(stranger).get("/api/v1/mail/").json()["results"] == []
    assert api(stranger).get("/api/v1/services/").json() == before


def test_mail_that_nothing_is_sending_is_noticed(admin, delivered, wait):
    invite(admin, "new")
    assert status.services(admin)[0].state == "untried"
    wait(121)
    assert status.services(admin)[0].problem == "stalled"


def test_a_test_needs_a_mail_server_and_is_limited(admin, settings):
    with pytest.raises(Refused, match="isn’t set up"):
        status.send_test(admin)
    settings.MAIL_IS_SET_UP = True
    status.send_test(admin)
    status.send_test(admin)
    with pytest.raises(TooFast):
        status.send_test(admin)


@pytest.fixture
def lead(lesson, teacher, admin):
    """The only one, for whom a concern has just begun to wait."""
    staffing.set_roles(admin, teacher.pk, roles=["teacher"])
    lead = make_colleague(teacher, "lead", Role.LEAD)
    ask_to_talk(lesson.players["Cy"], lesson.id)
    decisions.decide(teacher, lesson.session.concerns.get().pk, action="pass")
    return lead


def sweep():
    escalation.escalate_and_tell()
    outbox.send_due()


def test_whoever_becomes_a_lead_while_a_concern_waits_is_mailed_once(lead, admin, server, wait):
    server.replies = {lead.email: "550 5.1.1 No"}
    sweep()
    successor = make_colleague(admin, "successor", Role.LEAD)
    staffing.set_active(admin, lead.pk, False)
    for seconds in (30, 600, -3600, 30, 30):  # a clock that is put back repeats nothing
        wait(seconds)
        sweep()
    assert server.recipients == [successor.email]


def test_word_of_a_concern_that_still_waits_outlasts_a_holiday(lead, server, wait):
    server.password = "another"
    sweep()
    server.password = MAIL_PASSWORD
    wait(timedelta(days=16))
    sweep()
    assert server.recipients == [lead.email]


def test_a_lead_is_named_when_nothing_is_running_to_queue_their_mail(lead, lesson, server, wait):
    concern = lesson.session.concerns.get()
    assert escalation.unreached_about(concern) == []
    wait(301)
    assert escalation.unreached_about(concern) == [lead]
    sweep()
    assert escalation.unreached_about(concern) == []


def test_a_failed_mail_that_was_replaced_cannot_take_the_place_of_the_right_one(admin, server, api):
    server.replies = {"nwe@example.org": "550 5.1.1 No"}
    mistyped = invite(admin, "nwe")
    outbox.send_due()
    addresses.change_for(admin, mistyped.staff.pk, email="new@example.org")
    again = api(admin).post(f"/api/v1/mail/{mistyped.mail.pk}/again/")
    outbox.send_due()
    assert (server.recipients, again.status_code) == (["new@example.org"], 409)


def test_a_server_that_takes_a_mail_and_never_says_so_gets_it_twice_at_most(
    admin, server, settings, wait, monkeypatch
):
    monkeypatch.setattr(smtp, "LAST_REPLY_SECONDS", 0.2)
    settings.EMAIL_TIMEOUT, server.scan_seconds = 2, 60
    mail = invite(admin, "new").mail
    for _ in range(4):
        outbox.send_due()
        wait(900)
    assert (len(server.mail), standing(mail)) == (2, ("failed", "unconfirmed"))


def test_a_server_may_take_longer_over_a_whole_mail_than_over_any_other_reply(
    admin, server, settings
):
    settings.EMAIL_TIMEOUT, server.scan_seconds = 2, 2.2
    mail = invite(admin, "new").mail
    outbox.send_due()
    assert standing(mail) == ("sent", "")


@pytest.mark.parametrize("refused", ["a test", "everyone"])
def test_mail_is_not_called_working_while_the_server_refuses_it(admin, server, wait, refused):
    def state():
        wait(1)
        outbox.send_due()
        return status.mail_service(admin).state

    invite(admin, "first")
    assert state() == "working"
    names = ["a", "b", "c"]
    server.replies = dict.fromkeys(
        [admin.email, *(f"{name}@example.org" for name in names)], "554 5.7.1 Relay access denied"
    )
    invite(admin, names.pop())
    assert state() == "working"  # it may be one mistyped address
    if refused == "a test":
        status.send_test(admin)
    for name in names if refused == "everyone" else []:
        invite(admin, name)
    assert state() == "failing"
    server.replies = {}
    status.send_test(admin)
    assert state() == "working"


def test_a_sender_that_cannot_be_written_is_not_blamed_on_the_recipient(admin, server, settings):
    settings.DEFAULT_FROM_EMAIL = "Aside, Sample School <aside@example.org>"
    mail = invite(admin, "new").mail
    outbox.send_due()
    assert standing(mail) == ("waiting", "sender")


def test_trouble_with_reminders_does_not_list_when_someone_sees_groups(
    admin, teacher, server, wait
):
    server.password = "another"
    for _ in range(3):
        soon(teacher)
    outbox.send_due()
    assert (teacher.mails.count(), list(status.mail_of(admin))) == (3, [])
    server.password, server.replies = MAIL_PASSWORD, {teacher.email: "550 5.1.1 No"}
    wait(30)
    outbox.send_due()
    assert [mail.problem for mail in status.mail_of(admin)] == ["recipient"]
    server.replies = {}
    soon(teacher)
    outbox.send_due()
    assert (server.recipients, list(status.mail_of(admin))) == ([teacher.email], [])


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has only one lock")
@pytest.mark.django_db(transaction=True)
def test_several_processes_sweeping_at_once_mail_each_person_once(lead, admin, delivered):
    together = threading.Barrier(4)

    def process(_):
        try:
            together.wait(60)
            sweep()
        finally:
            connection.close()

    expected = [lead.email]
    for number in range(5):
        with ThreadPoolExecutor(4) as processes:
            list(processes.map(process, range(4)))
        assert sorted(each.to[0] for each in delivered()) == sorted(expected)
        expected.append(make_colleague(admin, f"lead{number}", Role.LEAD).email)
        expected.append(invite(admin, f"new{number}").staff.email)
