from collections import Counter
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief.moments import counts, find_moments, transcript
from debrief.moments.shapes import Passage
from debrief.reading import DebriefView, whole_debrief
from debrief.reports.document import Figure, Person, Report, TableReport
from people.models import Staff
from sessions_app.access import run_session
from sessions_app.log import history, store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Device, Participant, Session, Stage

KEY_MOMENTS = 2


def build_report(actor: Staff, session_id: UUID) -> Report:
    session = run_session(actor, session_id, Stage.DEBRIEF, Stage.ENDED, lock=False)
    organisation, scenario = session.group.organisation, session.lesson.scenario
    debrief = whole_debrief(session)
    refs = store.tables_of(session)
    tables = [_table(actor, ref) for ref in refs]
    return Report(
        title=scenario.title,
        game=session.lesson.title + (f" · {_('Rehearsal')}" if session.rehearsal else ""),
        summary=scenario.summary,
        skills=scenario.skill_names,
        organisation=organisation.name,
        group=session.group.name,
        facilitator=session.facilitator.name,
        held_at=tables[0].log[0].at.astimezone(organisation.zone),
        finished=session.stage == Stage.ENDED,
        figures=_figures(session, refs),
        people=_people(session, debrief, tables),
        phases=[
            replace(phase, prompts=[replace(p, answers=p.given) for p in phase.prompts])
            for phase in debrief.phases[: debrief.furthest + 1]
        ],
        tables=tables,
        fiction_notice=_(
            "Scenes, thoughts and outcomes are fiction, spoken in role. "
            "They are not statements by or about any student."
        ),
    )


def _table(actor: Staff, ref: TableRef) -> TableReport:
    snapshot = store.read(ref)
    best_of_kind: dict[str, Passage] = {}
    for moment in find_moments(snapshot):
        if moment.title:
            best_of_kind.setdefault(moment.kind, Passage(moment.title, moment.quotes))
    moments = list(best_of_kind.values())[:KEY_MOMENTS]
    return TableReport(ref.number, moments, transcript(snapshot), history.read_log(actor, ref))


def _figures(session: Session, refs: list[TableRef]) -> list[Figure]:
    seconds = history.seconds_by_stage(refs[0], timezone.now())
    count = session.participants.aggregate(all=Count("pk"), here=Count("pk", Q(absent=False)))
    played: Counter[str] = Counter()
    for ref in refs:
        played.update(counts(store.read(ref)))

    def minutes(label: str, stage: Stage, planned: int) -> Figure:
        whole = round(seconds.get(stage, 0) / 60)
        return Figure(label, _("%s min") % (whole or "<1"), _("of %d planned") % planned)

    return [
        minutes(_("Play"), Stage.PLAY, session.play_minutes),
        minutes(_("Debrief"), Stage.DEBRIEF, session.debrief_minutes),
        Figure(_("Students"), str(count["here"]), _("of %d listed") % count["all"]),
        *(Figure(label, str(number), "") for label, number in played.items()),
    ]


def _people(session: Session, debrief: DebriefView, tables: list[TableReport]) -> list[Person]:
    answers = Counter(
        participant
        for phase in debrief.phases
        for prompt in phase.prompts
        for participant in {answer.participant for answer in prompt.given}
    )
    moves = Counter(line.participant for table in tables for line in table.log)
    names = {
        table.table_id: table.lesson.names for table in map(store.read, store.tables_of(session))
    }
    participants = session.participants.prefetch_related("seats").annotate(
        joined=Exists(Device.objects.filter(participant=OuterRef("pk")))
    )
    return [
        Person(
            name=person.name,
            roles=", ".join(names[seat.table_id][seat.role] for seat in person.seats.all()),
            attendance=_attendance(person),
            moves=moves[person.pk],
            answers=answers[person.pk],
        )
        for person in participants
    ]


def _attendance(person: Participant) -> str:
    notes = [
        sentence % date_format(timezone.localtime(moment), "H:i")
        for sentence, moment in (
            (_("Arrived at %s"), person.arrived_at),
            (_("Left at %s"), person.left_at),
        )
        if moment
    ]
    return _("Absent") if person.absent else ", ".join(notes) or _("Present")
