"""Words that may be a student's name, put to the person who may read them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from debrief.reports import take_home, unnaming
from debrief.reports.building import build_report
from people import audit
from people.masking.masks import GOAL, Mask, Question
from people.models import Action, Group, Staff
from records import caseload, documents, drafting, notes, peers, progress
from records.models import Client, RecordsRequest, Terms
from records.oversight import possible_mentions, releasing, requesting
from records.oversight.packets import Packet, build_packet
from sessions_app.access import get_session
from sessions_app.models import Session


class Check(NamedTuple):
    """Questions that are asked for one reason."""

    title: str
    why: str
    questions: list[Question]
    masks: list[Mask] = []  # none for an erasure's, whose answers change the text itself


class About(NamedTuple):
    """At most one of these. With none, it is whatever an erasure or a packet is waiting for."""

    client: UUID | None = None
    session: UUID | None = None
    note: UUID | None = None
    request: UUID | None = None


def checks_for(actor: Staff, about: About) -> list[Check]:
    if about.client:
        found = [in_goals(caseload.get_client(actor, about.client))]
    elif about.session:
        found = [_in_report(actor, about.session)]
    elif about.note:
        found = [_in_note(actor, about.note)]
    elif about.request:
        request = requesting.get_settled(actor, about.request, RecordsRequest.Kind.COPY)
        requesting.record(actor, Action.PACKET_READ, request)
        found = [in_packet(actor, build_packet(request))]
    else:
        found = [*_after_erasures(actor), *_in_clients_packets(actor, _open_copies(actor))]
    return [check for check in found if check.questions]


def decide(actor: Staff, about: About, answers: Mapping[str, bool]) -> bool:
    """Whether anything changed. An answer to a question that isn't this person's does nothing."""
    checks = checks_for(actor, about)
    changed = [mask.decide(answers) for check in checks for mask in check.masks]
    if not any(about):
        changed.append(possible_mentions.decide(actor, answers))
    if any(changed):
        audit.record(actor, Action.NAMES_DECIDE, sealed=True)
    if any(changed) and about.session:
        in_therapy = Session.objects.filter(pk=about.session, group__kind=Group.Kind.THERAPY)
        in_therapy.exclude(revisions=None).mark_changed()  # its reviewer reads it without names
    return any(changed)


def count_waiting(actor: Staff) -> int:
    asked = (request for request in _open_copies(actor) if actor.pk in request.waits_for)
    checks = [*_after_erasures(actor), *_in_clients_packets(actor, asked)]
    return sum(each.answer is None for check in checks for each in check.questions)


def in_packet(admin: Staff, packet: Packet) -> Check:
    masks = [mask for mask in packet.masks if not mask.therapy or mask.keeper == admin.pk]
    return _check(_("Words that may be names"), _("Does each one name another student?"), masks)


def therapists_to_ask(admin: Staff, packet: Packet) -> QuerySet[Staff]:
    return admin.organisation.staff.filter(pk__in=packet.waits_for).exclude(pk=admin.pk)


def _check(title: str, why: str, masks: Iterable[Mask]) -> Check:
    masks = list(masks)
    questions = {key: each for mask in masks for key, each in mask.questions.items()}
    return Check(title, why, list(questions.values()), masks)


def in_goals(client: Client) -> Check:
    mask = peers.mask_for(client)
    for course in progress.courses(client):
        mask.where = _("Goal %d") % course.goal.number
        list(documents.goal_blocks(course, partial(mask, scope=GOAL)))
    every_wording = Terms.objects.filter(goal__client=client).select_related("goal")
    for terms in every_wording:  # since a past term's report gives an earlier one
        mask.where = _("Goal %d") % terms.goal.number
        for text in (terms.label, terms.wording, *terms.anchors):
            mask(text, GOAL)
    why = _("Does each one name another student? If so, it is “a peer” in notes and reports.")
    return _check(_("%s’s goals") % client, why, [mask])


def _in_report(actor: Staff, session_id: UUID) -> Check:
    session = get_session(actor, session_id)
    mask = unnaming.mask_for(session.group)
    unnaming.without_names(build_report(actor, session_id), session, mask)
    why = _(
        "Does each one name a student? Until you say, it is [name?] on take-home sheets and in "
        "reports without names."
    )
    return _check(str(session), why, [mask, *take_home.take_home(actor, session_id)[1]])


def _in_note(actor: Staff, note_id: UUID) -> Check:
    note = notes.get_note(actor, note_id)
    masks = [] if note.signed_at else [drafting.draft_of(note).mask]
    return _check(
        _("%s’s note") % note.visit.client, _("Does each one name another student?"), masks
    )


def _after_erasures(actor: Staff) -> Iterator[Check]:
    waiting = possible_mentions.waiting_for(actor)
    for (day, groups, _request), alike in groupby(
        waiting,
        lambda each: (
            actor.organisation.day_of(each.mention.erased_at),
            each.mention.groups,
            each.mention.request_id,
        ),
    ):
        why = _("Does each one name that student? If so, it becomes [name] for good.")
        theirs = Group.objects.filter(pk__in=groups.split()).select_related("facilitator")
        if known := [g for g in theirs if not g.is_therapy or g.facilitator == actor]:
            listed = ", ".join(f"{group} ({group.facilitator})" for group in known)
            why = f"{_('They were in %s.') % listed} {why}"
        questions = list({each.question.key: each.question for each in alike}.values())
        yield Check(_("A student was erased on %s") % date_format(day, "j F Y"), why, questions)


def _open_copies(actor: Staff) -> QuerySet[RecordsRequest]:
    return actor.organisation.requests.filter(kind=RecordsRequest.Kind.COPY, closed_at=None)


def _in_clients_packets(actor: Staff, asked: Iterable[RecordsRequest]) -> Iterator[Check]:
    therapy = Group.objects.visible_to(actor).filter(kind=Group.Kind.THERAPY)
    for request in asked:
        theirs = request.students.filter(clients__therapist=actor) or request.students.ever_in(
            therapy
        )
        if theirs and requesting.is_settled(request):
            packet = releasing.current_packet(request)
            masks = (m for m in packet.masks if m.therapy and m.keeper == actor.pk)
            why = _("It can’t be released until you say whether each one names another student.")
            check = _check(_("A copy of %s’s records") % theirs[0].name, why, masks)
            check.questions.sort(key=lambda each: each.answer is not None)
            yield check
