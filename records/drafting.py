"""Lays out a note: Aside's facts and the therapist's words, with every other member as “a peer”."""

from typing import NamedTuple

import msgspec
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
    """The first has no heading: it says who, when and for how long."""
    if note.signed:
        return msgspec.convert(note.signed, list[Section])
    visit = note.visit
    peers, (attendance, *data) = peers_of(visit.client), facts(visit)
    goals = [point.terms for goal in goals_of(visit.client) if (point := point_at(goal, visit))]
    answers, next_step = _own_answers(visit)
    filled = {
        "shared": [visit.sitting.shared],
        "answers": answers,
        "next_step": next_step,
    }
    parts = {name: [*map(peers.mask, lines)] for name, lines in filled.items()} | {"data": data}
    parts["goals"] = [": ".join(map(peers.mask_goal, (t.label, t.wording))) for t in goals]
    # These are left as typed: a name in them is put to the therapist before signing.
    parts |= {"observed": [note.observed], "assessment": [note.assessment], "plan": [note.plan]}
    return [
        Section("", [_("Client: %s") % visit.client.student.name, attendance]),
        *(
            Section(str(heading), [line for name in names for line in parts[name] if line])
            for heading, names in LAYOUTS[Note.Format(note.format)].items()
        ),
    ]


def facts(visit: Visit) -> list[str]:
    """Their attendance, and then a line for each goal."""
    start = visit.starts_at.astimezone(visit.client.therapist.organisation.zone)
    size = visit.sitting.visits.filter(minutes__gt=0).count()
    attended = _("%(day)s, %(start)s to %(end)s (%(minutes)d min), %(setting)s.") % {
        "day": date_format(start, "j F Y"),
        "start": date_format(start, "H:i"),
        "end": date_format(visit.ends_at.astimezone(start.tzinfo), "H:i"),
        "minutes": visit.minutes,
        "setting": setting(size),
    }
    lines, mask = [attended if visit.minutes else _("Absent.")], peers_of(visit.client).mask_goal
    for goal in goals_of(visit.client):
        if point := point_at(goal, visit):
            found = measures.describe(goal.measure, point.terms, point.result)
            lines.append(mask(f"{point.terms.label}: {found}."))
    return lines


def setting(size: int) -> str:
    return _("group of %d") % size if size > 1 else _("one-to-one")


def _own_answers(visit: Visit) -> tuple[list[str], list[str]]:
    """Never an unnamed or hidden answer, nor a table's."""
    own = Answer.objects.attributed().filter(
        prompt__debrief__session__sittings=visit.sitting,
        participant__student=visit.client.student,
        saved_in=visit.sitting.number,
    )
    answers, next_step = [], []
    for answer, question in with_questions(own.order_by("prompt", "scribed", "asked")):
        prompt = answer.prompt
        text = " ".join(kinds.as_text(prompt.kind, prompt.choices, answer.values).split())
        if text and prompt.kind == Kind.TRY:
            next_step.append(_("Chose to try: “%s”") % text)
        elif text:
            said = _("%s of 5.") % text if prompt.kind in kinds.SCALES else f"“{text}”"
            answers.append(f"{question} {said}{_(' (scribed)') if answer.scribed else ''}")
    return answers, next_step
