"""A session's entries in the audit trail. Its moves are not there: the log says who made each."""

from people import audit
from people.models import Action, Staff
from sessions_app.actors import Actor, Paired
from sessions_app.models import Session


def record(actor: Actor, action: Action, session: Session) -> None:
    if isinstance(actor, Staff | Paired) and not session.rehearsal:
        staff = actor if isinstance(actor, Staff) else session.facilitator
        students = session.participants.values_list("student", flat=True)
        audit.record_visit(staff, action, session.pk, students, sealed=session.group.is_therapy)


def record_change(actor: Actor, session: Session) -> None:
    """A change after the end also makes any report that was submitted out of date."""
    record(actor, Action.SESSION_CHANGE, session)
    if not session.is_live:
        Session.objects.filter(pk=session.pk).mark_changed()
