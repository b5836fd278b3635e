"""When someone leaves or changes post: shutting them out, and handing their groups on."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief import withdrawing
from people import audit, notices, staffing, tokens
from people.models import Action, Group, NameDecision, Notice, Staff
from people.models.group import ROLE_FOR
from people.refusals import Invalid
from records import caseload, visits
from records.models import PossibleMention
from records.oversight import possible_mentions
from sessions_app.actors import SYSTEM
from sessions_app.log import store
from sessions_app.log.controls import SeatsChanged
from sessions_app.models import LIVE, Concern, Pairing, Session, Stage


class Moved(NamedTuple):
    taker: Staff
    kinds: list[str]  # those of which there was anything to move


@transaction.atomic
def set_active(actor: Staff, staff_id: int, active: bool) -> Staff:
    staff = staffing.set_active(actor, staff_id, active)
    if not active:
        _disconnect(staff.sessions.all())
    return staff


def shut_out_again(staff: Staff, *, epoch: int, for_good: bool) -> None:
    """After a restore. If they have been reactivated, only their old ways in are ended."""
    if for_good and staff.is_active:
        staff.is_active = False
        audit.record(staff.organisation, Action.DEACTIVATE, staff.pk)
    staff.epoch, staff.feed_key = epoch, None
    staff.save(update_fields=["is_active", "feed_key", "epoch"])
    tokens.tokens_of(staff).delete()
    _disconnect(staff.sessions.all())


def takers(actor: Staff, staff_id: int) -> list[tuple[int, str]]:
    """The id and name of everyone whom this person's groups could go to."""
    others = staffing.staff_of(actor).filter(is_active=True).exclude(pk=staff_id)
    joined = others.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    rows = joined.values_list("pk", "name", "roles")
    return [(pk, name) for pk, name, roles in rows if {*roles} & {*ROLE_FOR.values()}]


@transaction.atomic
def transfer(actor: Staff, staff_id: int, *, to: int, kinds: Collection[str], reason: str) -> Moved:
    """All of their classes, their whole caseload, or both. The admin sees nothing that moves."""
    giver, reason = staffing.get_staff(actor, staff_id), notices.stated(reason)
    taker = staffing.staff_of(actor).filter(pk=to, is_active=True).exclude(pk=staff_id).first()
    if taker is None or taker.is_invited:
        raise Invalid(_("Choose someone else, who has accepted their invitation."), "to")
    if not kinds or set(kinds) - set(Group.Kind.values):
        raise Invalid(_("Choose classes, the therapy caseload, or both."), "kinds")
    for kind in kinds:
        if not taker.holds(ROLE_FOR[kind]):
            facts = {"name": taker, "role": ROLE_FOR[kind].label.lower()}
            raise Invalid(_("%(name)s isn’t a %(role)s.") % facts, "to")
    therapy = Group.Kind.THERAPY in kinds
    if therapy and taker == actor:
        raise Invalid(_("A caseload can be transferred to you only by another admin."), "to")
    visits.catch_up(giver)
    clients = caseload.caseload(giver)
    groups = Group.objects.visible_to(giver).filter(kind__in=kinds)
    sessions = Session.objects.filter(group__in=list(groups))

    about_clients = Q(student__in=clients.values("student"))
    besides_groups = {
        Group.Kind.CLASS.value: giver.follow_ups.exclude(about_clients).exists(),
        Group.Kind.THERAPY.value: clients.exists(),
    }
    moved = [kind for kind in kinds if besides_groups[kind] or groups.filter(kind=kind).exists()]
    if not moved:
        raise Invalid(_("%s has none to transfer, so nothing has changed.") % giver, "kinds")
    if Group.Kind.CLASS in kinds:
        giver.follow_ups.exclude(about_clients).update(owner=taker)
    if therapy:
        if taker.clients.filter(about_clients).exists():
            raise Invalid(_("They both have a file on one client, which can’t be merged."), "to")
        giver.follow_ups.filter(about_clients).update(owner=taker)
        giver.clients.update(therapist=taker)
    sessions.filter(stage=Stage.ENDED, held_by=None).update(held_by=giver)
    sessions.update(facilitator=taker)
    raised = Concern.objects.filter(session__in=sessions)
    raised.update(owner=taker)
    unread_since = Coalesce("unread_since", Value(timezone.now()))
    raised.filter(closed_at=None).update(handled=False, unread_since=unread_since)
    groups.update(facilitator=taker)
    decisions = giver.name_decisions.values_list("key", "is_name")
    copies = (NameDecision(keeper=taker, key=key, is_name=each) for key, each in decisions)
    NameDecision.objects.bulk_create(copies, ignore_conflicts=True)
    possible_mentions.bring_up_to_date(PossibleMention.objects.filter(reader=giver))
    _disconnect(sessions)
    withdrawing.withdraw(giver.exports.all())

    notices.tell(giver, actor, Notice.Kind.GAVE, f"{_('To %s.') % taker} {reason}")
    notices.tell(taker, actor, Notice.Kind.GOT, f"{_('From %s.') % giver} {reason}")
    audit.record(actor, Action.TRANSFER, giver.pk)
    return Moved(taker, moved)


def _disconnect(sessions: QuerySet[Session]) -> None:
    """Unpairs their other devices, and has every open screen checked again."""
    Pairing.objects.filter(session__in=sessions).delete()
    for session in sessions.filter(stage__in=LIVE).select_for_update():
        store.append_to_all(session, SYSTEM, SeatsChanged())
