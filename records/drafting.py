"""Lays out a note: Aside's facts and the therapist's words, with every other member as “a peer”."""

from typing import NamedTuple
from uuid import UUID

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from debrief import kinds
from debrief.asking import with_questions
from debrief.kinds import Kind
from debrief.models import Answer
from records import measures
from records.caseload import peers_of
from records.models import Note, Visit
from records.progress import goals_of, point_at


class Section(NamedTuple):
    heading: str
    lines: list[str]


class Quoted(NamedTuple):
    answer: UUID
    line: str
    next_step: bool


LAYOUTS = {
    Note.Format.DAP: {
        gettext_lazy("Data"): ("shared", "data", "answers", "observed"),
        gettext_lazy("Assessment"): ("assessment",),
        gettext_lazy("Plan"): ("next_step", "plan"),
    },
    Note.Format.SOAP: {
        gettext_lazy("Subjective"): ("answers",),
        gettext_lazy("Objective"): ("shared", "data", "observed"),
        gettext_lazy("Assessment"): ("assessment",),
        gettext_lazy("Plan"): ("next_step", "plan"),
    },
    Note.Format.BIRP: {
        gettext_lazy("Behaviour"): ("data", "observed"),
        gettext_lazy("Intervention"): ("shared",),
        gettext_lazy("Response"): ("answers", "assessment"),
        gettext_lazy("Plan"): ("next_step", "plan"),
    },
    Note.Format.GIRP: {
        gettext_lazy("Goal"): ("goals",),
        gettext_lazy("Intervention"): ("shared",),
        gettext_lazy("Response"): ("data", "answers", "observed", "assessment"),
        gettext_lazy("Plan"): ("next_step", "plan"),
    },
}


def sections(note: Note) -> list[Section]:
    """As a draft stands. The first has no heading: it says who, when and for how long."""
    visit = note.visit
    (attendance, *data), quoted = facts(visit), quoted_answers(visit)
    parts = {
        "shared": [_summary(visit)],
        "answers": [each.line for each in quoted if not each.next_step],
        "next_step": [each.line for each in quoted if each.next_step],
        "data": data,
        "goals": _goals(visit),
    }
    # These are left as typed: a name in them is put to the therapist before signing.
    parts |= {"observed": [note.observed], "assessment": [note.assessment], "plan": [note.plan]}
    return [
        Section("", [_("Client: %s") % visit.client.student.name, attendance]),
        *(
            Section(str(heading), [line for name in names for line in parts[name] if line])
            for heading, names in LAYOUTS[Note.Format(note.format)].items()
        ),
    ]


def facts_in(note: Note) -> list[str]:
    """The lines that Aside fills in from records that can be corrected."""
    goals = _goals(note.visit) if note.format == Note.Format.GIRP else []
    return [*facts(note.visit), _summary(note.visit), *goals]


def facts(visit: Visit) -> list[str]:
    """Their attendance, and then a line for each goal."""
    lines, mask = [_attendance(visit)], peers_of(visit.client).mask_goal
    for goal in goals_of(visit.client):
        if point := point_at(goal, visit):
            found = measures.describe(goal.measure, point.terms, point.result)
            lines.append(mask(f"{point.terms.label}: {found}."))
    return lines


def _attendance(visit: Visit) -> str:
    local, ends_at = visit.client.therapist.organisation.local, visit.attendance.ends_at
    if visit.meeting.voided_at:
        return _("This meeting was voided, and counts in no totals.")
    if ends_at is None:
        return _("Absent.")
    return _("%(day)s, %(start)s to %(end)s (%(minutes)d min), %(setting)s.") % {
        "day": date_format(local(visit.starts_at), "j F Y"),
        "start": date_format(local(visit.starts_at), "H:i"),
        "end": date_format(local(ends_at), "H:i"),
        "minutes": visit.minutes,
        "setting": setting(visit.meeting.size),
    }


def _summary(visit: Visit) -> str:
    return peers_of(visit.client).mask(visit.meeting.summary)


def _goals(visit: Visit) -> list[str]:
    mask = peers_of(visit.client).mask_goal
    points = (point_at(goal, visit) for goal in goals_of(visit.client))
    return [f"{mask(p.terms.label)}: {mask(p.terms.wording)}" for p in points if p]


def setting(size: int) -> str:
    return _("group of %d") % size if size > 1 else _("one-to-one")


def quoted_answers(visit: Visit) -> list[Quoted]:
    """Never an unnamed or hidden answer, nor a table's."""
    own = Answer.objects.attributed().filter(
        prompt__debrief__session__meetings=visit.meeting,
        participant__student=visit.client.student,
        saved_in=visit.meeting.number,
    )
    found, mask = [], peers_of(visit.client).mask
    for answer, question in with_questions(own.order_by("prompt", "scribed", "asked")):
        prompt = answer.prompt
        text = " ".join(kinds.as_text(prompt.kind, prompt.choices, answer.values).split())
        if text and prompt.kind == Kind.TRY:
            found.append(Quoted(answer.pk, mask(_("Chose to try: “%s”") % text), True))
        elif text:
            said = _("%s of 5.") % text if prompt.kind in kinds.SCALES else f"“{text}”"
            line = f"{question} {said}{_(' (scribed)') if answer.scribed else ''}"
            found.append(Quoted(answer.pk, mask(line), False))
    return found
