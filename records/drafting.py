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
from people.masking.masks import GOAL, WRITTEN, Mask
from records import measures, peers
from records.models import Note, Visit
from records.progress import goals_of, point_at


class Section(NamedTuple):
    heading: str
    lines: list[str]


class Quoted(NamedTuple):
    answer: UUID
    line: str
    next_step: bool


class Draft(NamedTuple):
    sections: list[Section]  # the first has no heading: it says who, when and for how long
    quoted: list[Quoted]
    typed: dict[str, str]
    mask: Mask  # with every word in it that is for the therapist to decide


TYPED = ("observed", "assessment", "plan")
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


def draft_of(note: Note, *, leaving: bool = False) -> Draft:
    """One that is `leaving` as a file holds back the words that are still to be decided."""
    visit, mask = note.visit, peers.mask_for(note.visit.client)
    mask.leaving = leaving
    layout = LAYOUTS[Note.Format(note.format)]
    (attendance, *data), quoted = facts(visit, mask), _quoted_answers(visit, mask)
    parts = {
        "shared": [_summary(visit, mask)],
        "answers": [each.line for each in quoted if not each.next_step],
        "next_step": [each.line for each in quoted if each.next_step],
        "data": data,
        "goals": _goals(note, mask),
    }
    mask.where = _("What you wrote")
    typed = {name: mask.own_words(getattr(note, name)) for name in TYPED}
    parts |= {name: [text] for name, text in typed.items()}
    sections = [
        Section(str(heading), [line for name in names for line in parts[name] if line])
        for heading, names in layout.items()
    ]
    about = Section("", [_("Client: %s") % visit.client.student.name, attendance])
    return Draft([about, *sections], quoted, typed, mask)


def facts_in(note: Note) -> list[str]:
    """The lines that Aside fills in from records that can be corrected."""
    mask = peers.mask_for(note.visit.client)
    mask.leaving = True  # into an addendum, which nobody is asked about
    return [*facts(note.visit, mask), _summary(note.visit, mask), *_goals(note, mask)]


def facts(visit: Visit, mask: Mask) -> list[str]:
    """Their attendance, and then a line for each goal."""
    lines, mask.where = [_attendance(visit)], _("A goal")
    for goal in goals_of(visit.client):
        if point := point_at(goal, visit):
            found = measures.describe(goal.measure, point.terms, point.result)
            lines.append(mask.draft(f"{point.terms.label}: {found}.", GOAL))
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


def _summary(visit: Visit, mask: Mask) -> str:
    mask.where = _("The paragraph about the group")
    return mask.draft(visit.meeting.summary, WRITTEN)


def _goals(note: Note, mask: Mask) -> list[str]:
    if note.format != Note.Format.GIRP:
        return []
    mask.where = _("A goal")
    points = (point_at(goal, note.visit) for goal in goals_of(note.visit.client))
    terms = (point.terms for point in points if point)
    return [f"{mask.draft(each.label, GOAL)}: {mask.draft(each.wording, GOAL)}" for each in terms]


def setting(size: int) -> str:
    return _("group of %d") % size if size > 1 else _("one-to-one")


def _quoted_answers(visit: Visit, mask: Mask) -> list[Quoted]:
    """Never an unnamed or hidden answer, nor a table's."""
    own = Answer.objects.attributed().filter(
        prompt__debrief__session__meetings=visit.meeting,
        participant__student=visit.client.student,
        saved_in=visit.meeting.number,
    )
    found, mask.where = [], _("Their answer")
    for answer, question in with_questions(own.order_by("prompt", "scribed", "asked")):
        prompt = answer.prompt
        text = " ".join(kinds.as_text(prompt.kind, prompt.choices, answer.values).split())
        text = mask.draft(text)
        if text and prompt.kind == Kind.TRY:
            found.append(Quoted(answer.pk, _("Chose to try: “%s”") % text, True))
        elif text:
            said = _("%s of 5.") % text if prompt.kind in kinds.SCALES else f"“{text}”"
            line = f"{mask.draft(question)} {said}{_(' (scribed)') if answer.scribed else ''}"
            found.append(Quoted(answer.pk, line, False))
    return found
