"""“One thing to try” comes back at the group's next session."""

from debrief.kinds import Kind
from debrief.models import Answer
from sessions_app.models import Session, Stage


def last_tries(session: Session) -> dict[int | None, str]:
    """By this session's participant. Under None is what the whole room chose."""
    met = session.group.meetings.held().exclude(session=None).exclude(session=session)
    if session.stage != Stage.OPEN:
        met = met.filter(starts_at__lte=session.held_at)
    earlier = met.order_by("-starts_at").values("session")
    answers = Answer.objects.attributed().filter(
        prompt__kind=Kind.TRY, prompt__debrief__session=earlier[:1]
    )
    listed = dict(session.participants.values_list("student", "pk"))
    tries: dict[int | None, str] = {}
    # A student's own latest words come last, and so win over a scribe's or their table's.
    rows = answers.order_by("-scribed", "sitting").values_list(
        "participant__student", "table__members__student", "values"
    )
    for own, tablemate, values in sorted(rows, key=lambda row: row[0] is not None):
        student = own or tablemate
        if values and (student is None or student in listed):
            tries[listed.get(student)] = values[0]
    return tries
