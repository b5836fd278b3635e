"""The one way that mail leaves. An operation queues a row, and a sweep writes and sends it."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from celery import shared_task
from django.conf import settings
from django.db import transaction
from django.db.models import Case, F, Max, Q, QuerySet, When
from django.utils import timezone

from people.models import Mail, Staff
from people.outages import OUTAGES
from people.services import smtp
from people.services.problems import OF_THE_SERVER, Problem

logger = logging.getLogger(__name__)
Kind, Status = Mail.Kind, Mail.Status

FIRST_WAIT, LONGEST_WAIT = timedelta(seconds=30), timedelta(minutes=15)
LOST_AFTER = timedelta(minutes=10)  # by a worker that died while it was sending
SWEEP_SECONDS = 20  # then the next sweep takes over
KEPT_FOR = timedelta(days=30)
# Each of these says something of its own. Of any other kind, a person needs only the newest.
SEPARATE = (Kind.REMINDER, Kind.OLD_ADDRESS, Kind.TEST)
HELD_UP = Q(status=Status.WAITING, problem__in=OF_THE_SERVER)


class Letter(NamedTuple):
    address: str
    subject: str
    body: str
    when_sent: Callable[[], None] | None = None


Writer = Callable[[Mail], Letter | None]
_writers: dict[str, Writer] = {}


def writes(*kinds: Mail.Kind) -> Callable[[Writer], Writer]:
    """A writer gives None for a mail that no longer applies. List its module in CELERY_IMPORTS."""

    def register(writer: Writer) -> Writer:
        _writers.update(dict.fromkeys(kinds, writer))
        return writer

    return register


@transaction.atomic
def queue(staff: Staff, kind: Mail.Kind, about: str = "", address: str = "") -> Mail | None:
    """None if there is no mail server."""
    if not settings.MAIL_IS_SET_UP:
        return None
    if kind not in SEPARATE:
        earlier = staff.mails.filter(kind=kind, status__in=[Status.WAITING, Status.FAILED])
        earlier.update(status=Status.DROPPED)
    transaction.on_commit(send_due.delay, robust=True)  # or else the timetable gets to it
    expires_at = timezone.now() + Mail.USEFUL_FOR[kind]
    return staff.mails.create(
        kind=kind, about=about, address=address or staff.email, expires_at=expires_at
    )


@shared_task
def send_due() -> None:
    now = timezone.now()
    unsent = Mail.objects.filter(status__in=Mail.UNSENT).select_related("staff__organisation")
    for mail in list(unsent.filter(expires_at__lte=now).filter(Q(status=Status.WAITING) | _due())):
        status = Status.FAILED if _is_wanted(mail) else Status.DROPPED
        unsent.filter(pk=mail.pk).update(status=status, problem=mail.problem or "late")
    urgency = Case(When(kind=Kind.CONCERN, then=0), When(kind=Kind.REMINDER, then=2), default=1)
    in_turn = unsent.order_by(urgency, "tries", "pk")
    # One at a time, so that word of a concern never waits for a whole batch.
    until = time.monotonic() + SWEEP_SECONDS
    while (
        settings.MAIL_IS_SET_UP
        and time.monotonic() < until
        and (first := in_turn.filter(_due(), expires_at__gt=timezone.now()).first())
    ):
        unclaimed = unsent.filter(pk=first.pk, status=first.status, next_at=first.next_at)
        if unclaimed.update(status=Status.SENDING, next_at=timezone.now() + LOST_AFTER):
            _send(first)


@shared_task
def discard_old_mail() -> None:
    Mail.objects.filter(asked_at__lt=timezone.now() - KEPT_FOR).delete()


def _due() -> Q:
    now = timezone.now()
    return Q(next_at__lte=now) | Q(next_at__gt=now + LONGEST_WAIT)  # the clock has been put back


def _write(mail: Mail) -> Letter | None:
    try:
        return _writers[mail.kind](mail) if mail.staff.is_active else None
    except OUTAGES:
        raise
    except Exception as error:
        logger.exception("A mail could not be written")
        raise Problem("fault", final=True) from error


def _is_wanted(mail: Mail) -> bool:
    try:
        return _write(mail) is not None
    except Problem:
        return True


def _send(mail: Mail) -> None:
    row = Mail.objects.filter(pk=mail.pk)
    try:
        if (letter := _write(mail)) is None:
            row.update(status=Status.DROPPED)
            return
        row.update(address=letter.address)
        smtp.deliver(letter.address, letter.subject, letter.body)
    except Problem as problem:
        problem.log("mail")
        with transaction.atomic():
            row.update(status=Status.WAITING)
            if problem.name in OF_THE_SERVER:  # so the rest need not each find that out
                _put_off(Mail.objects.filter(status=Status.WAITING), problem)
            else:
                _put_off(row, problem)
            may_have_come_twice = problem.name == mail.problem == "unconfirmed"
            if problem.final or may_have_come_twice or mail.kind == Kind.TEST:
                row.update(status=Status.FAILED)
    else:
        with transaction.atomic():
            row.update(status=Status.SENT, problem="", code="", tried_at=timezone.now())
            if letter.when_sent:
                letter.when_sent()
        # Apart, since another worker may hold these rows, and a rollback would send this one again.
        Mail.objects.filter(HELD_UP).update(next_at=timezone.now())


def _put_off(mails: QuerySet[Mail], problem: Problem) -> None:
    tries, now = mails.aggregate(most=Max("tries"))["most"] or 0, timezone.now()
    wait = min(FIRST_WAIT * 2 ** min(tries, 10), LONGEST_WAIT)
    mails.update(
        problem=problem.name,
        code=problem.code,
        tries=F("tries") + 1,
        tried_at=now,
        next_at=now + wait,
    )
