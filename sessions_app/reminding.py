from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.core.mail import send_mail
from django.db.models import F
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from people.models import Staff
from sessions_app.feed import outside_label
from sessions_app.models import Session, Stage

NOTICE = timedelta(hours=18)


def set_reminders(actor: Staff, on: bool) -> None:
    actor.wants_reminders = on
    actor.save(update_fields=["wants_reminders"])


@shared_task
def send_reminders() -> None:
    """Once for each time that a session is set for. One that fails is tried again next sweep."""
    if not settings.MAIL_IS_SET_UP:
        return
    now = timezone.now()
    due = Session.objects.filter(
        stage=Stage.SCHEDULED,
        starts_at__range=(now, now + NOTICE),
        facilitator__wants_reminders=True,
        facilitator__is_active=True,
    ).exclude(reminded_for=F("starts_at"))
    for session in due.select_related("facilitator", "group__organisation"):
        local = session.group.organisation.local(session.starts_at)
        facts = {"label": outside_label(session), "when": date_format(local, "l j F, H:i")}
        send_mail(
            _("Reminder: %(label)s") % facts,
            _("%(label)s is on %(when)s. You can switch these reminders off on the Calendar page.")
            % facts,
            None,
            [session.facilitator.email],
        )
        Session.objects.filter(pk=session.pk).update(reminded_for=session.starts_at)
