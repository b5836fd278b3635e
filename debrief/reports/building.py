"""What happened in one session, as data."""

from collections import Counter
from datetime import date, datetime
from uuid import UUID

from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import replace

from debrief.kinds import Kind
from debrief.models.debrief import IS_SHOWING, Answer
from debrief.moments import counts, key_moments, transcript
from debrief.moments.shapes import Passage
from debrief.reading import whole_debrief
from debrief.reports.document import Figure
from debrief.reports.meetings import Met, Roll
from debrief.views import AnswerView, PhaseView, PromptView
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.log import history, store
from sessions_app.log.history import LogLine
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import Mode, Participant, Session, Stage

KEY_MOMENTS = 2


class Person(Struct, frozen=True):
    """Their counts leave out unnamed answers, and say nothing of how well anyone did."""

    participant: int
    name: str
    student_id: str
    section: str
    table: int | None
    roles: str
    present: bool
    attendance: str
    moves: int
    answers: int
    comfort_before: int | None
    comfort_after: int | None
    minutes: int | None = None


class TableReport(Struct, frozen=True):
    number: int
    moments: list[Passage]
    transcript: list[Passage]
    log: list[LogLine]


class Report(Struct, frozen=True):
    title: str
    game: str
    summary: str
    skills: list[str]
    organisation: str
    group: str
    facilitator: str
    framework: str
    held_at: datetime  # in the organisation's time zone
    finished: bool
    figures: list[Figure]
    comfort: list[Figure]
    people: list[Person]
    lobby: list[PromptView]
    phases: list[PhaseView]
    tables: list[TableReport]
    fiction_notice: str
    named: bool = True
    withheld: int = 0  # lines and answers that were hidden, skipped, or caught by screening
    meetings: list[Met] = []
    voided: bool = False

    @property
    def prompts(self) -> list[PromptView]:
        return [*self.lobby, *(prompt for phase in self.phases for prompt in phase.prompts)]

    @property
    def tries(self) -> list[str]:
        """Someone who chose the same thing on two days chose it once."""
        return [text for *_who, text in {(a.participant, a.table, a.text): 0 for a in self._tried}]

    @property
    def _tried(self) -> list[AnswerView]:
        return [a for prompt in self.prompts if prompt.kind == Kind.TRY for a in prompt.given]

    def day_of(self, answer: AnswerView) -> date | None:
        days = (each.starts_at.date() for each in self.meetings if each.number == answer.meeting)
        return next(days, None)

    def try_of(self, person: Person) -> str:
        """Their own, or else the one that their table or the room chose while they were there."""
        own = {a.participant: a.text for a in self._tried if a.participant}
        shared = {a.table: a.text for a in self._tried if not a.participant and person.present}
        if person.participant in own:
            return own[person.participant]
        if person.table and person.table in shared:
            return _("With their table: %s") % shared[person.table]
        return _("With the group: %s") % shared[None] if None in shared else ""


def build_report(actor: Actor, session_id: UUID) -> Report:
    session = run_session(actor, session_id, Stage.DEBRIEF, Stage.ENDED, lock=False)
    organisation, scenario = session.group.organisation, session.lesson.scenario
    debrief = whole_debrief(session)
    played = [store.read(ref) for ref in store.tables_of(session)]
    tables = [
        TableReport(
            t.ref.number, key_moments(t, KEY_MOMENTS), transcript(t), history.read_log(actor, t.ref)
        )
        for t in played
    ]
    phases = [_as_reported(phase) for phase in debrief.phases if phase.reached]
    prompts = [*debrief.lobby, *(prompt for phase in phases for prompt in phase.prompts)]
    before, *_between, after = (p for p in debrief.prompts if p.kind == Kind.COMFORT)
    roll = Roll(session)
    people = _people(session, roll, played, tables, prompts, (before, after))
    return Report(
        title=scenario.title,
        game=session.lesson.title + (f" · {_('Rehearsal')}" if session.rehearsal else ""),
        summary=scenario.summary,
        skills=scenario.skill_names,
        organisation=organisation.name,
        group=session.group.name,
        facilitator=session.leader.name,
        framework=debrief.framework,
        held_at=roll.meetings[0].starts_at,
        finished=session.stage == Stage.ENDED,
        figures=_figures(session, roll.meetings, played, people),
        comfort=[_comfort(_("Comfort before"), before), _comfort(_("Comfort after"), after)],
        people=people,
        lobby=debrief.lobby,
        phases=phases,
        tables=tables,
        fiction_notice=_(
            "The scenes, thoughts and outcomes shown here were spoken in role, as fiction. "
            "If one reads as real, treat it as real."
        ),
        withheld=_withheld(session, played),
        meetings=roll.meetings,
        voided=roll.voided,
    )


def _as_reported(phase: PhaseView) -> PhaseView:
    prompts = [
        replace(
            prompt, askings=[replace(each, others=()) for each in prompt.askings if each.moment]
        )
        for prompt in phase.prompts
    ]
    return replace(phase, prompts=prompts, script="", follow_ups=[], ready=[], ready_count=0)


def _withheld(session: Session, played: list[Snapshot]) -> int:
    answers = Answer.objects.filter(prompt__debrief__session=session).exclude(values=[])
    lines = sum(line > table.base for table in played for line in table.withheld)
    return lines + answers.exclude(IS_SHOWING).count()


def _figures(
    session: Session, meetings: list[Met], played: list[Snapshot], people: list[Person]
) -> list[Figure]:
    present = sum(person.present for person in people)
    totals: Counter[str] = Counter()
    for table in played:
        totals.update(counts(table))

    def minutes(label: str, whole: int, planned: int) -> Figure:
        return Figure(label, whole, _("%d min") % whole, _("of %d planned") % planned)

    return [
        minutes(_("Play"), sum(each.play_minutes for each in meetings), session.play_minutes),
        minutes(
            _("Debrief"), sum(each.debrief_minutes for each in meetings), session.debrief_minutes
        ),
        Figure(_("Students"), present, str(present), _("of %d listed") % len(people)),
        *(Figure(label, number, str(number)) for label, number in totals.items()),
    ]


def _comfort(label: str, prompt: PromptView) -> Figure:
    value = "–" if prompt.mean is None else str(prompt.mean)
    return Figure(label, prompt.mean, value, _("of 5, n = %d") % prompt.count)


def _people(
    session: Session,
    roll: Roll,
    played: list[Snapshot],
    tables: list[TableReport],
    prompts: list[PromptView],
    comfort: tuple[PromptView, PromptView],
) -> list[Person]:
    answers = Counter(
        participant
        for prompt in prompts
        if prompt.kind != Kind.COMFORT
        for participant in {answer.participant for answer in prompt.given}
    )
    entered = Counter(line.participant for table in tables for line in table.log if line.move)
    logs = {table.number: table.log for table in tables}
    names = {table.ref.number: table.lesson.names for table in played}
    before, after = ({a.participant: int(a.text) for a in prompt.given} for prompt in comfort)

    def row(person: Participant) -> Person:
        stints = list(person.spells())
        parts = dict.fromkeys(
            names[table][role] for table, roles, *_span in stints for role in roles
        )
        # With a scribe, who tapped says nothing, so a move counts for whoever had that part.
        for_parts = sum(
            line.seat in roles and start <= line.at.timestamp() <= end
            for table, roles, start, end in stints
            for line in logs[table]
        )
        return Person(
            participant=person.pk,
            name=person.name,
            student_id=person.student.external_id,
            section=person.student.section,
            table=person.table.number if person.table else None,
            roles=", ".join(parts),
            present=roll.came(person.student_id),
            attendance=roll.attendance(person.student_id),
            moves=entered[person.pk] if session.mode == Mode.EACH else for_parts,
            answers=answers[person.pk],
            comfort_before=before.get(person.pk),
            comfort_after=after.get(person.pk),
            minutes=roll.minutes(person.student_id),
        )

    listed = session.participants.select_related("student", "table").prefetch_related("seats")
    return [row(person) for person in listed]
