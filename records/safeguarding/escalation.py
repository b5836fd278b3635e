"""Passes on concerns that nobody has read, and tells the safeguarding leads that one is waiting."""

import logging
from datetime import timedelta
from smtplib import SMTPRecipientsRefused

from celery import shared_task
from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Action, Organisation, Role, Staff
from sessions_app.actors import Actor
from sessions_app.concerns import intake
from sessions_app.models import Concern, ConcernStep
from sessions_app.models.concern import WAITS_FOR_LEAD

logger = logging.getLogger(__name__)


def leads_of(organisation_id: int) -> QuerySet[Staff]:
    staff = Staff.objects.filter(organisation=organisation_id, is_active=True)
    joined = staff.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return joined.filter(roles__icontains=Role.LEAD)


def has_lead(organisation_id: int) -> bool:
    return leads_of(organisation_id).exists()


def catch_up(actor: Actor) -> None:
    """A lead never has to wait for the sweep."""
    if isinstance(actor, Staff) and actor.holds(Role.LEAD):
        _escalate(actor.organisation)


@shared_task
def escalate_and_tell() -> None:
    """An organisation with no lead keeps its concerns waiting, for whoever becomes one."""
    still_open = Concern.objects.filter(closed_at=None).values("organisation")
    organisations = Organisation.objects.filter(pk__in=still_open)
    led = {organisation: list(leads_of(organisation.pk)) for organisation in organisations}
    for organisation, leads in led.items():
        _follow_the_role(organisation, leads)
        if leads:
            _escalate(organisation)
    for organisation, leads in led.items():  # last, since a mail server can be slow
        if leads and settings.MAIL_IS_SET_UP:
            _tell(organisation, leads)


def _follow_the_role(organisation: Organisation, leads: list[Staff]) -> None:
    """When a lead leaves, what they had waits for the next one, or goes back to whoever sent it."""
    passed = organisation.concerns.filter(closed_at=None).exclude(passed_at=None)
    steps = ConcernStep.objects.filter(concern=OuterRef("pk"))
    by_a_lead = steps.filter(staff__in=leads).exclude(staff=OuterRef("owner"))
    for pk in list(
        passed.filter(~Exists(by_a_lead), lead_handled=True).values_list("pk", flat=True)
    ):
        passed.filter(pk=pk).update(lead_handled=False, lead_told=False)
    sent = passed.filter(Exists(steps.filter(action=ConcernStep.Action.PASS)), handled=True)
    for concern in list(sent.filter(owner__is_active=True)):
        if not any(lead.pk != concern.owner_id for lead in leads):
            with transaction.atomic():
                if sent.filter(pk=concern.pk).update(
                    passed_at=None, handled=False, lead_told=False
                ):
                    concern.steps.create(action=ConcernStep.Action.RETURN)
            intake.signal(concern)


def _escalate(organisation: Organisation) -> None:
    now = timezone.now()
    unread = Q(unread_since__lte=now - timedelta(minutes=organisation.escalate_minutes))
    left = unread & ~Q(kind=Concern.Kind.UNKIND) | Q(owner__is_active=False)
    due = organisation.concerns.filter(left, closed_at=None, passed_at=None)
    for concern in list(due.exclude(session__group__practice=True)):
        with transaction.atomic():
            if due.filter(pk=concern.pk).update(passed_at=now):
                concern.steps.create(action=ConcernStep.Action.ESCALATE)
                intake.record(None, Action.CONCERN_PASS, concern)


def _tell(organisation: Organisation, leads: list[Staff]) -> None:
    """One that the mail server doesn't take is tried again at the next sweep."""
    untold = organisation.concerns.filter(WAITS_FOR_LEAD, lead_told=False)
    if not (ids := list(untold.values_list("pk", flat=True))):
        return
    body = _("A safeguarding concern is waiting for you in Aside:\n\n%s/concerns/")
    try:
        send_mail(
            _("A concern is waiting in Aside"),
            body % settings.HOME_URL,
            None,
            [lead.email for lead in leads],
        )
    except OSError as error:  # which every SMTP error is
        logger.warning("A safeguarding lead could not be mailed", exc_info=True)
        if not isinstance(error, SMTPRecipientsRefused):
            return
    untold.filter(pk__in=ids).update(lead_told=True)
