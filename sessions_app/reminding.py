from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from people.models import Mail, Staff
from people.services import outbox
from sessions_app.feed import outside_label
from sessions_app.models import Session, Stage

NOTICE = timedelta(hours=18)


def set_reminders(actor: Staff, on: bool) -> None:
    actor.wants_reminders = on
    actor.save(update_fields=["wants_reminders"])


@shared_task
def send_reminders() -> None:
    """Once for each time that a session is set for."""
    if not settings.MAIL_IS_SET_UP:
        return
    due = _coming().exclude(reminded_for=F("starts_at"))
    for session in list(due.select_related("facilitator")):
        with transaction.atomic():
            if due.filter(pk=session.pk).update(reminded_for=session.starts_at):
                outbox.queue(session.facilitator, Mail.Kind.REMINDER, _occasion(session))


def _coming() -> QuerySet[Session]:
    now = timezone.now()
    return Session.objects.filter(
        stage=Stage.SCHEDULED,
        starts_at__range=(now, now + NOTICE),
        facilitator__wants_reminders=True,
        facilitator__is_active=True,
    )


def _occasion(session: Session) -> str:
    return f"{session.pk} {session.starts_at.timestamp():.0f}"


@outbox.writes(Mail.Kind.REMINDER)
def _write_reminder(mail: Mail) -> outbox.Letter | None:
    """None once the session has started, moved, been cancelled or gone to someone else."""
    session = _coming().filter(pk=mail.about.split()[0], facilitator=mail.staff).first()
    if session is None or mail.about != _occasion(session):
        return None
    local = mail.staff.organisation.local(session.starts_at)
    facts = {"label": outside_label(session), "when": date_format(local, "l j F, H:i")}
    body = _("%(label)s is on %(when)s. You can switch these reminders off on the Calendar page.")
    return outbox.Letter(mail.staff.email, _("Reminder: %(label)s") % facts, body % facts)
