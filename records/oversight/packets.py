"""One student's records as a document, with nobody else's words or name in it."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from debrief import kinds
from debrief.asking import with_questions
from debrief.models import Answer
from debrief.moments.shapes import Quote
from debrief.reports.document import Block, Document, Grid, Heading, Quotes, Text
from debrief.reports.meetings import Roll
from people.masking.finder import Finder
from people.masking.masks import GOAL, SAID, WRITTEN, Mask
from people.models import Group, KeepApart
from people.text import folded, replace_all
from records import documents, progress, signed, visits
from records.models import Client, FollowUp, Note, RecordsRequest
from records.oversight import finding
from sessions_app.content.characters import characters_in
from sessions_app.log import authors, store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Attendance, Participant, Session, Stage


class Part(NamedTuple):
    """A stretch of the packet that can be left out whole."""

    key: str
    title: str
    blocks: list[Block]
    mask: Mask
    listed_as: str = ""  # if it is left out, where its title would give it away


class Packet(NamedTuple):
    document: Document
    parts: list[Part]
    unused: list[str]  # redactions that match nothing
    masks: list[Mask]  # of all that is in it, with the words that may be names

    @property
    def waits_for(self) -> list[int]:
        """The therapists who have names in it to decide."""
        return sorted({mask.keeper for mask in self.masks if mask.therapy and mask.waiting})


def build_packet(request: RecordsRequest) -> Packet:
    with timezone.override(request.organisation.zone):
        return _Builder(request).build()


class _Builder:
    def __init__(self, request: RecordsRequest) -> None:
        self.request, self.students = request, list(request.students)
        self.groups = list(finding.groups_of(self.students))
        self.withheld: Counter[tuple[str, str]] = Counter()
        self.redacted: set[str] = set()
        others = request.organisation.students.exclude(pk__in=[s.pk for s in self.students])
        copies = Session.objects.filter(participants__student__in=self.students).values_list("copy")
        self.finder = Finder(
            others.ever_in(self.groups).names(),
            distant=others.exclude(groups__practice=True).names(),
            but={
                *(student.every_name for student in self.students),
                *((group.facilitator.name,) for group in self.groups),
                *(name for (copy,) in copies for name in characters_in(copy)),
            },
        )

    def build(self) -> Packet:
        chapters = {
            _("Sessions"): [*self._sessions(), *self._on_paper()],
            _("Therapy records"): [*self._therapy()],
        }
        parts = [part for chapter in chapters.values() for part in chapter]
        masks = [self._masking(group) for group in self.groups]
        blocks = [*self._about(masks)]
        for title, chapter in chapters.items():
            kept = [part for part in chapter if part.key not in self.request.left_out]
            masks += [part.mask for part in kept]
            blocks += [Heading(title)] if kept else []
            blocks += [block for part in kept for block in (Heading(part.title, 2), *part.blocks)]
        blocks += self._withheld([part for part in parts if part.key in self.request.left_out])
        today, organisation = timezone.localdate(), self.request.organisation.name
        document = Document(
            kind=_("Student records"),
            title=finding.fullest_name(self.students),
            byline=f"{organisation} · {date_format(today, 'j F Y')}",
            author=organisation,
            day=today,
            footer=_("Confidential. It holds one student’s records."),
            blocks=blocks,
            sheets=[],
            data=None,
        )
        unused = [phrase for phrase in self.request.redactions if phrase not in self.redacted]
        return Packet(document, parts, unused, masks)

    def _masking(self, records: Group | Client, where: str = "") -> Mask:
        """Starts a part, whose words are then masked as this group's or this client's."""
        if isinstance(records, Group):
            keeper, therapy = records.facilitator_id, records.is_therapy
        else:
            keeper, therapy = records.therapist_id, True
        about = (
            records.student_id if isinstance(records, Client) else min(s.pk for s in self.students)
        )
        self.unname = Mask(self.finder, keeper, therapy=therapy, about=about)
        self.unname.where = where
        return self.unname

    def mask(self, text: str, scope: str = SAID) -> str:
        return self.redact(self.unname(text, scope))

    def redact(self, text: str) -> str:
        whole = text
        for phrase in sorted(self.request.redactions, key=len, reverse=True):
            text = replace_all(text, phrase, _("[removed]"))
            if folded(phrase) in folded(whole):
                self.redacted.add(phrase)
        return text

    def _about(self, masks: list[Mask]) -> Iterator[Block]:
        yield Text(
            _(
                "Aside runs role-play games and the discussions after them. Words marked “Fiction, "
                "in role” were spoken as a made-up character. They were not given as statements "
                "by or about this student. [name] stands for another student."
            )
        )
        earlier = [name for each in self.students for name in each.earlier_names]
        facts = {
            _("Name"): [student.name for student in self.students],
            _("Known as"): [student.preferred_name for student in self.students],
            # One may be a classmate's, typed on the wrong row.
            _("Earlier names"): [masks[0](name, WRITTEN) if masks else name for name in earlier],
            _("Student id"): [student.external_id for student in self.students],
            _("Section"): [student.section for student in self.students],
            _("Groups"): [
                f"{mask(group.name, WRITTEN)} ({group.facilitator})"
                for group, mask in zip(self.groups, masks, strict=True)
            ],
        }
        listed = {label: ", ".join(sorted({*values} - {""})) for label, values in facts.items()}
        yield Grid([(label, self.redact(text)) for label, text in listed.items() if text])

    def _sessions(self) -> Iterator[Part]:
        listed = Participant.objects.filter(student__in=self.students).exclude(
            session__stage=Stage.OPEN
        )
        for person in listed.select_related("session__group").order_by("session__starts_at", "pk"):
            session, names = person.session, person.session.lesson.names
            parts = {names[role]: 0 for _table, roles, *_span in person.spells() for role in roles}
            attendance = Roll(session).attendance(person.student_id)
            day = date_format(timezone.localtime(session.held_at), "j F Y")
            mask = self._masking(session.group, _("The session of %s") % day)
            about = [mask(session.group.name, WRITTEN), session.leader.name, attendance]
            about += [_("Played %s") % self.unname(", ".join(parts))] if parts else []
            blocks = [Text(self.redact(" · ".join(about)), "quiet")]
            yield Part(
                f"session-{person.pk}",
                f"{day}: {self.mask(session.title)}",
                [*blocks, *self._in_role(person), *self._answers(person)],
                mask,
            )

    def _on_paper(self) -> Iterator[Part]:
        """A therapy group's are in the client's own records."""
        rows = Attendance.objects.held().filter(
            student__in=self.students, meeting__session=None, visit=None
        )
        for row in rows.select_related("meeting__group").order_by("meeting__starts_at"):
            meeting, day = row.meeting, date_format(timezone.localtime(row.began), "j F Y")
            there = _("%d min") % row.minutes if row.minutes else _("Absent")
            mask = self._masking(meeting.group, _("The session of %s") % day)
            about = [mask(meeting.group.name, WRITTEN), meeting.held_by.name, there, _("On paper")]
            blocks: list[Block] = [Text(self.redact(" · ".join(about)), "quiet")]
            yield Part(f"meeting-{row.pk}", f"{day}: {self.mask(meeting.title)}", blocks, mask)

    def _in_role(self, person: Participant) -> Iterator[Block]:
        quotes, names = [], person.session.lesson.names
        raised = set(person.session.concerns.values_list("table", "line"))
        for entry, alone, typed in authors.spoken_by(person):
            table = store.read(TableRef.of(entry.table))
            private = entry.number in table.hidden and (entry.table.number, entry.number) in raised
            if private or entry.number not in table.words:
                continue  # undone, or in a concern, which even a count would tell a parent of
            if not alone:
                self._withhold(_("Lines in a game"), _("Another student may have said them."))
            elif entry.number in table.hidden:
                self._withhold(_("Lines in a game"), _("They were hidden or skipped at the time."))
            else:
                text, note = " · ".join(entry.words.values()), "" if typed else _("Scribed")
                label = self.mask(names.get(entry.seat, entry.seat))
                quotes.append(Quote("outcome", _("As %s") % label, self.mask(text), note=note))
        if quotes:
            yield Quotes(quotes)

    def _answers(self, person: Participant) -> Iterator[Block]:
        named = Answer.objects.attributed().filter(participant=person)
        for answer, question in with_questions(
            named.order_by("prompt", "scribed", "sitting", "asked")
        ):
            prompt = answer.prompt
            if text := kinds.as_text(prompt.kind, prompt.choices, answer.values):
                text = _("%s of 5") % text if prompt.kind in kinds.SCALES else text
                yield Text(self.mask(question), "strong")
                yield Text(self.mask(text) + (_(" (scribed)") if answer.scribed else ""))
        shared = Answer.objects.attributed().filter(
            prompt__debrief__session=person.session, participant=None
        )
        if Roll(person.session).came(person.student_id):
            count = shared.filter(Q(table=None) | Q(table=person.table)).exclude(values=[]).count()
            self._withhold(_("A table’s or group’s answers"), _("They are others’ too."), count)

    def _therapy(self) -> Iterator[Part]:
        for therapist in {g.facilitator for g in self.groups if g.is_therapy}:
            visits.catch_up(therapist)
        for client in Client.objects.filter(student__in=self.students):
            title, mask = _("With %s") % client.therapist, self._masking(client, _("Their details"))
            yield Part(f"client-{client.pk}", title, [*self._client(client)], mask)
            for course in progress.courses(client):
                mask = self._masking(client, _("A goal"))
                heading, *blocks = documents.goal_blocks(course, partial(self.mask, scope=GOAL))
                title, bare = (_("Goal %s") % each for each in (heading.text, course.goal.number))  # type: ignore[attr-defined]
                yield Part(f"goal-{course.goal.pk}", title, blocks, mask, bare)
            notes = Note.objects.filter(visit__client=client)
            for note in notes.exclude(signed_at=None):
                day = date_format(timezone.localtime(note.visit.starts_at), "j F Y")
                title = _("Note, %s") % day
                mask = self._masking(client, title)
                yield Part(f"note-{note.pk}", title, [*self._note(note)], mask)
            reason = _("The therapist has not signed them.")
            self._withhold(_("Draft notes"), reason, notes.unsigned().count())

    def _client(self, client: Client) -> Iterator[Block]:
        attended = [
            f"{date_format(timezone.localtime(visit.starts_at), 'j M Y')} "
            + (_("(%d min)") % visit.minutes if visit.minutes else _("(absent)"))
            for visit in progress.visits_of(client)
        ]
        facts = {
            _("Consent"): client.get_consent_display(),
            _("Access needs"): self.unname(client.access_needs, WRITTEN),
            _("Topics to avoid"): self.unname(", ".join(client.avoid.splitlines()), WRITTEN),
            _("Attendance"): ", ".join(attended),
        }
        yield Grid([(label, self.redact(text)) for label, text in facts.items() if text])

    def _note(self, note: Note) -> Iterator[Block]:
        for heading, lines in documents.note_sections(note):
            if not heading:  # Aside's own dates and the signature, where “May” is no child
                yield Text(self.redact(" · ".join(lines)), "quiet")
            elif lines:
                yield Grid(
                    [(self.redact(heading), self.mask("\n".join(lines), signed.scope_of(note)))]
                )

    def _withhold(self, what: str, why: str, count: int = 1) -> None:
        self.withheld[what, why] += count

    def _withheld(self, left_out: list[Part]) -> list[Block]:
        apart = KeepApart.objects.filter(Q(one__in=self.students) | Q(other__in=self.students))
        self._withhold(_("Seating rules"), _("Each is about another student too."), apart.count())
        flags = FollowUp.objects.filter(student__in=self.students).count()
        self._withhold(_("Follow-ups"), _("They are staff’s private reminders."), flags)
        by_hand = _("The person who checked this packet took them out.")
        self._withhold(_("Words shown as [removed]"), by_hand, len(self.redacted))
        rows = [(what, why, count) for (what, why), count in self.withheld.items() if count]
        rows += [
            (part.listed_as or part.title, _("The person who checked this left it out."), 1)
            for part in left_out
        ]
        always = _(
            "Other students’ words are never included. Nor are unnamed answers, answers that were "
            "withheld, or safeguarding records, and this packet doesn’t say whether there are any."
        )
        listed = [Grid(rows, [_("What"), _("Why"), _("How many")])] if rows else []
        return [Heading(_("What was withheld")), Text(always), *listed]
