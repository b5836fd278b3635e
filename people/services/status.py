"""What an admin is told of outside services. Of mail, that is only their own organisation's."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from people import audit
from people.models import Action, Mail, ProviderState, Role, Staff
from people.rates import Rate
from people.refusals import Refused
from people.services import outbox, problems

TESTS, RETRIES = Rate("test_mail", per_minute=3), Rate("mail_again", per_minute=30)
STALLED_AFTER = timedelta(minutes=2)
REFUSED_ADDRESSES = 3  # in a row, which is more than bad spelling would explain
State = Literal["off", "untried", "working", "failing"]
# When these go out shows when someone sees a group or has a concern, so only trouble is listed.
DISCREET = Q(kind__in=[Mail.Kind.REMINDER, Mail.Kind.CONCERN])
REMINDER, OF_THE_SERVER = Q(kind=Mail.Kind.REMINDER), Q(problem__in=problems.OF_THE_SERVER)
IN_TROUBLE = Q(status__in=[*Mail.UNSENT, Mail.Status.FAILED]) & ~Q(problem="")


class Service(NamedTuple):
    name: str
    label: str
    state: State
    problem: str = ""
    advice: str = ""
    code: str = ""
    failed_at: datetime | None = None


def services(actor: Staff) -> list[Service]:
    actor.require(Role.ADMIN)
    redis = [_redis()] if settings.REDIS_URL else []
    return [mail_service(actor), *map(_provider, settings.SINGLE_SIGN_ON), *redis]


def mail_of(actor: Staff) -> QuerySet[Mail]:
    own = _all_mail(actor)
    # Only the last one to an address says anything about it. A list would be someone's diary.
    later = own.filter(REMINDER, staff=OuterRef("staff"), pk__gt=OuterRef("pk"))
    says_nothing = REMINDER & (OF_THE_SERVER | Exists(later.exclude(tried_at=None)))
    return own.filter(~DISCREET | IN_TROUBLE).exclude(says_nothing).select_related("staff")


def send_test(actor: Staff) -> Mail:
    """Only ever to themselves. If it gets through, the mail that was held up follows at once."""
    actor.require(Role.ADMIN)
    TESTS.count(actor.pk)
    with transaction.atomic():
        return _queued(actor, outbox.queue(actor, Mail.Kind.TEST))


@transaction.atomic
def try_again(actor: Staff, mail_id: int) -> Mail:
    """As a new mail, which like any other is dropped if it no longer applies."""
    mail = get_object_or_404(mail_of(actor), pk=mail_id)
    RETRIES.count(actor.pk)
    failed = Mail.objects.filter(pk=mail.pk, status=Mail.Status.FAILED)
    if not failed.update(status=Mail.Status.DROPPED):
        raise Refused(_("Only a mail that has failed can be tried again."), "not_failed")
    return _queued(actor, outbox.queue(mail.staff, Mail.Kind(mail.kind), mail.about, mail.address))


@outbox.writes(Mail.Kind.TEST)
def _write_test(mail: Mail) -> outbox.Letter:
    body = _("You asked for this test at %s/services/. Mail from Aside reaches you.")
    return outbox.Letter(mail.staff.email, _("A test from Aside"), body % settings.HOME_URL)


def mail_service(actor: Staff) -> Service:
    own, mail = _all_mail(actor), Service("mail", _("Mail"), "off")
    if not settings.MAIL_IS_SET_UP:
        return mail
    tried = own.exclude(tried_at=None).order_by("tried_at", "pk")
    last, sent = tried.last(), tried.filter(status=Mail.Status.SENT).last()
    if last and last != sent and (last.is_held_up or _refuses_everything(tried, sent)):
        return Service(*mail[:2], "failing", last.problem, last.advice, last.code, last.tried_at)
    overdue = timezone.now() - STALLED_AFTER
    if own.filter(status__in=Mail.UNSENT, next_at__lt=overdue).exists():
        advice = _(
            "Mail is waiting, and Aside isn’t getting to it. Restart Aside or, if it runs as "
            "several processes, check the worker and beat."
        )
        return Service(*mail[:2], "failing", "stalled", advice)
    return mail._replace(state="working" if sent else "untried")


def _refuses_everything(tried: QuerySet[Mail], last_sent: Mail | None) -> bool:
    """A server that won't relay for Aside says so of each address or message in turn."""
    since = tried.filter(tried_at__gte=last_sent.tried_at) if last_sent else tried
    failures = since.exclude(status=Mail.Status.SENT)
    addresses = failures.order_by().values("address").distinct()
    return failures.filter(kind=Mail.Kind.TEST).exists() or addresses.count() >= REFUSED_ADDRESSES


def _all_mail(actor: Staff) -> QuerySet[Mail]:
    actor.require(Role.ADMIN)
    return Mail.objects.filter(staff__organisation=actor.organisation_id)


def _queued(actor: Staff, mail: Mail | None) -> Mail:
    if mail is None:
        raise Refused(_("Mail isn’t set up. Ask whoever runs Aside to set EMAIL_URL."), "no_mail")
    audit.record(actor, Action.MAIL, mail.staff_id)
    return mail


def _provider(name: str) -> Service:
    label = _("Signing in with %s") % settings.SINGLE_SIGN_ON[name].label
    last = ProviderState.objects.filter(provider=name).first() or ProviderState()
    state: State = "working" if last.worked_at else "untried"
    is_latest = last.failed_at and not (last.worked_at and last.worked_at >= last.failed_at)
    if is_latest and last.problem not in ("denied", "unvouched", "unknown"):  # one person's trouble
        state = "failing"
    return Service(name, label, state, last.problem, last.advice, last.code, last.failed_at)


def _redis() -> Service:
    if problem := import_string(settings.REDIS_CHECK)():
        return Service("redis", "Redis", "failing", problem, str(problems.REDIS[problem]))
    return Service("redis", "Redis", "working")
