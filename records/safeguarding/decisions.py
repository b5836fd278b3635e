"""What a facilitator or a safeguarding lead decides about a concern."""

from collections.abc import Callable
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from debrief import concerns as answers
from people.models import Action, Staff
from people.refusals import Invalid, Refused
from people.text import clean_text
from records import follow_ups
from records.safeguarding import escalation
from records.safeguarding.concerns import Reader, context_of, is_lead, is_owner, locked
from sessions_app import moderating
from sessions_app.concerns import intake
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Concern, ConcernStep

NOTE_LIMIT = 2_000
Step = ConcernStep.Action
DECISIONS = (
    Step.SHOW, Step.HIDE, Step.FOLLOW_UP, Step.PASS, Step.NAME, Step.NOTE, Step.CLOSE, Step.REOPEN
)  # fmt: skip
_AUDITED: dict[str, Action] = {Step.PASS: Action.CONCERN_PASS, Step.NAME: Action.CONCERN_NAME}


@transaction.atomic
def decide(
    actor: Reader, concern_id: UUID, *, action: str, note: str = "", revision: int | None = None
) -> Concern:
    """`revision` is the one that was read, so that nothing is decided about unread words."""
    concern, staff = locked(actor, concern_id)
    note, last = clean_text(note, NOTE_LIMIT, "note"), concern.steps.last()
    if action not in DECISIONS:
        raise Invalid(_("Choose one of the listed actions."), "action")
    second_tap = last and (last.staff, last.action, last.note) == (staff, action, note)
    if second_tap and action not in (Step.SHOW, Step.HIDE):  # those can be undone elsewhere
        return concern
    if revision not in (None, concern.revision):
        raise Refused(_("The student has added to this. Read it again, then decide."), "stale")
    if obstacle := _obstacles(actor, concern).get(action):
        raise obstacle
    if action == Step.NAME and not note:
        raise Invalid(
            _("First write your reason for thinking that someone may be in danger."), "note"
        )
    if action == Step.NOTE and not note:
        raise Invalid(_("Write the note first."), "note")
    _EFFECTS[action](actor, concern)
    if is_owner(actor, concern) and action not in (Step.NAME, Step.NOTE):
        concern.unread_since, concern.handled = None, True
    concern.lead_handled |= is_lead(actor, concern) and action != Step.NAME
    concern.save()
    if not second_tap:
        concern.steps.create(staff=staff, action=action, note=note)
    intake.record(staff, _AUDITED.get(action, Action.CONCERN_CHANGE), concern)
    intake.signal(concern)
    return concern


def choices(actor: Reader, concern: Concern) -> list[str]:
    obstacles = _obstacles(actor, concern)
    return [action for action in DECISIONS if action not in obstacles]


def _obstacles(actor: Reader, concern: Concern) -> dict[str, Exception]:
    """Why each action that is not on offer is not. A later reason replaces an earlier one."""
    found: dict[str, Exception] = {}

    def bar(why: Exception | str, *actions: str) -> None:
        error = Refused(why, "not_now") if isinstance(why, str) else why
        found.update(dict.fromkeys(actions, error))

    if context_of(concern).words == "gone":
        bar(_("Those words are on no screen or report."), Step.SHOW, Step.HIDE)
    if len(concern.authors) != 1 or concern.one_erased:
        bar(_("A follow-up is about one student, and this doesn’t say who."), Step.FOLLOW_UP)
    if concern.naming != Concern.Naming.UNNAMED:
        bar(_("There is no name that can be looked up."), Step.NAME)
    if not _has_other_lead(concern):
        bar(_("Nobody else is a safeguarding lead in Aside. Tell yours in person."), Step.PASS)
    if concern.passed_at:
        bar(_("The safeguarding lead already has it."), Step.PASS)
    if concern.session and concern.session.rehearsal:
        bar(_("A rehearsal counts in no records."), Step.PASS, Step.FOLLOW_UP)
    if concern.closed_at:
        bar(_("It has been closed. Open it again first."), Step.CLOSE, Step.PASS, Step.NAME)
    else:
        bar(_("It is open."), Step.REOPEN)
    if not _may_close(actor, concern):
        bar(PermissionDenied(_("The safeguarding lead has it, so they close it.")), Step.CLOSE)
    if not is_owner(actor, concern):
        why = PermissionDenied(_("Only its facilitator can do that."))
        bar(why, Step.SHOW, Step.HIDE, Step.FOLLOW_UP)
    if not isinstance(actor, Staff):
        why = PermissionDenied(_("Only the facilitator’s own computer can do that."))
        bar(why, Step.NAME, Step.REOPEN)
    return found


def _may_close(actor: Reader, concern: Concern) -> bool:
    return is_lead(actor, concern) or not (concern.passed_at and _has_other_lead(concern))


def _has_other_lead(concern: Concern) -> bool:
    return escalation.leads_of(concern.organisation_id).exclude(pk=concern.owner_id).exists()


def _show(actor: Reader, concern: Concern) -> None:
    _moderate(actor, concern, moderating.show_line, answers.show_answer)
    # Someone who asked to talk is still waiting, however harmless the line was.
    if concern.kind != Concern.Kind.ASKED and _may_close(actor, concern):
        concern.closed_at = concern.closed_at or timezone.now()


def _hide(actor: Reader, concern: Concern) -> None:
    _moderate(actor, concern, moderating.hide_line, answers.hide_answer)


def _moderate(
    actor: Reader, concern: Concern, line: Callable[..., None], answer: Callable[..., None]
) -> None:
    assert concern.session_id
    if concern.answer:
        answer(actor, concern.session_id, concern.answer)
        concern.refresh_from_db(fields=["cleared"])
    else:
        line(actor, TableRef(concern.session_id, concern.table or 0), concern.line)


def _follow_up(actor: Reader, concern: Concern) -> None:
    day = date_format(concern.organisation.day_of(concern.raised_at), "j F")
    follow_ups.remind(concern.owner, concern.authors[0], _("From a concern on %s.") % day)


def _pass(actor: Reader, concern: Concern) -> None:
    concern.passed_at = timezone.now()


def _name(actor: Reader, concern: Concern) -> None:
    concern.naming = Concern.Naming.NAMED
    answers.mark_traced(concern)


def _close(actor: Reader, concern: Concern) -> None:
    concern.closed_at = timezone.now()


def _reopen(actor: Reader, concern: Concern) -> None:
    concern.closed_at = None
    concern.lead_handled = concern.lead_told = is_lead(actor, concern)


_EFFECTS: dict[str, Callable[[Reader, Concern], None]] = {
    Step.SHOW: _show,
    Step.HIDE: _hide,
    Step.FOLLOW_UP: _follow_up,
    Step.PASS: _pass,
    Step.NAME: _name,
    Step.NOTE: lambda actor, concern: None,
    Step.CLOSE: _close,
    Step.REOPEN: _reopen,
}
