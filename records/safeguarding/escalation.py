"""Passes on concerns that nobody has read, and tells the safeguarding leads that one is waiting."""

from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Action, Mail, Organisation, Role, Staff
from people.services import outbox
from sessions_app.actors import Actor
from sessions_app.concerns import intake
from sessions_app.models import Concern, ConcernStep
from sessions_app.models.concern import WAITS_FOR_LEAD

MAIL_IS_LATE_AFTER = timedelta(minutes=5)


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
    for organisation in list(organisations):
        leads = list(leads_of(organisation.pk))
        _follow_the_role(organisation, leads)
        if leads:
            _escalate(organisation)
        if leads and settings.MAIL_IS_SET_UP:
            _tell(organisation)


def unreached_leads(organisation_id: int) -> list[Staff]:
    """Those whose mail has failed or is late, for as long as a concern waits for a lead."""
    if not (settings.MAIL_IS_SET_UP and _waiting(organisation_id).exists()):
        return []
    mails, long_ago = (
        Mail.objects.filter(kind=Mail.Kind.CONCERN),
        timezone.now() - MAIL_IS_LATE_AFTER,
    )
    is_late = ~Q(problem="") | Q(asked_at__lt=long_ago)
    stuck = mails.filter(Q(status=Mail.Status.FAILED) | Q(status__in=Mail.UNSENT) & is_late)
    sent_since = mails.filter(staff=OuterRef("staff"), pk__gt=OuterRef("pk"), status="sent")
    has_failed = Q(pk__in=stuck.filter(~Exists(sent_since)).values("staff"))
    unswept = _waiting(organisation_id).filter(lead_told=False, passed_at__lt=long_ago)
    return list(leads_of(organisation_id).filter(has_failed | _has_no_mail_about(unswept)))


def unreached_about(concern: Concern) -> list[Staff]:
    """For its facilitator, who can tell them in person."""
    waits = concern.passed_at and not (concern.lead_handled or concern.closed_at)
    leads = unreached_leads(concern.organisation_id) if waits else []
    return [lead for lead in leads if lead.pk != concern.owner_id]


def _waiting(organisation_id: int) -> QuerySet[Concern]:
    return Concern.objects.filter(WAITS_FOR_LEAD, organisation=organisation_id)


def _has_no_mail_about(concerns: QuerySet[Concern]) -> Q:
    past = concerns.filter(passed_at__lte=timezone.now())  # the clock may have been put back
    if (latest := past.aggregate(latest=Max("passed_at"))["latest"]) is None:
        return Q(pk=None)
    mails = Mail.objects.filter(kind=Mail.Kind.CONCERN, asked_at__gte=latest)
    return ~Q(pk__in=mails.exclude(status=Mail.Status.DROPPED).values("staff"))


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


def _tell(organisation: Organisation) -> None:
    """Every lead hears of a new concern, and a new lead hears of those that were waiting."""
    waiting, leads = _waiting(organisation.pk), leads_of(organisation.pk)
    untold = waiting.filter(lead_told=False)
    if untold.exists() or leads.filter(_has_no_mail_about(waiting)).exists():
        with transaction.atomic():
            list(waiting.select_for_update().order_by("pk"))  # another worker may be here too
            if not untold.update(lead_told=True):
                leads = leads.filter(_has_no_mail_about(waiting))
            for lead in leads:
                outbox.queue(lead, Mail.Kind.CONCERN)


@outbox.writes(Mail.Kind.CONCERN)
def _write_to_lead(mail: Mail) -> outbox.Letter | None:
    lead = mail.staff
    if not (lead.holds(Role.LEAD) and _waiting(lead.organisation_id).exists()):
        return None
    body = _("A safeguarding concern is waiting for you in Aside:\n\n%s/concerns/")
    return outbox.Letter(lead.email, _("A concern is waiting in Aside"), body % settings.HOME_URL)
