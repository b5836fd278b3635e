"""The shapes that a debrief is read in, by screens, the API and reports alike."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.http import Http404
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import replace

from debrief.moments.shapes import Quote

PLAIN = ""  # the key of the asking that quotes nothing, and is the same at every table


def key_of(table: int, moment: str) -> str:
    return f"{table}-{moment}"


def parts_of(key: str) -> tuple[int, str]:
    table, _dash, moment = key.partition("-")
    return int(table), moment


class AnswerView(Struct, frozen=True):
    """An unnamed one has no participant, name, table or revision, and comes in order of text."""

    id: UUID
    values: list[str]
    text: str
    participant: int | None = None
    name: str | None = None
    table: int | None = None
    scribed: bool = False
    unnamed: bool = False
    revision: int = 0
    caught: str = ""  # the kind of concern that it raised; only its own writer is given one
    question: str = ""  # as its writer saw it
    asked: str | None = PLAIN  # that asking's key, or None if it would point to an unnamed writer
    meeting: int | None = None  # the number of the one that it was given at, unless it is unnamed

    @property
    def author(self) -> str:
        if self.unnamed:
            return _("Unnamed")
        return self.name or (_("Table %d") % self.table if self.table else _("The group"))


class Asking(Struct, frozen=True):
    """A prompt as one table has it. `others` are the moments that it could quote instead."""

    table: int
    text: str
    moment: str | None = None
    quotes: tuple[Quote, ...] = ()
    others: tuple[str, ...] = ()
    key: str = PLAIN

    def retaken(self, values: Sequence[str]) -> tuple[Quote, ...]:
        """The scene with a fairer thought in the pivot's place, and its new ending."""
        fairer, ending = [*values, "", ""][:2]
        quotes: list[Quote] = []
        for quote in self.quotes:
            if quote.pivot and fairer:
                quotes.append(replace(quote, struck=True, note=""))
                quotes.append(replace(quote, text=fairer, note=_("The fairer thought"), line=None))
            elif quote.kind not in ("outcome", "fact"):
                quotes.append(quote)
        return (*quotes, Quote("outcome", _("This time"), ending)) if ending else tuple(quotes)


class Bar(Struct, frozen=True):
    label: str
    count: int


class ShowOfHands(Struct, frozen=True):
    """A chart takes in only one, since the same students put their hands up each time."""

    asked: str
    counts: list[int]
    charted: bool


class PromptView(Struct, frozen=True):
    """`count` is how many have answered. `text` is the wording that quotes nothing."""

    id: int
    kind: str
    text: str
    choices: list[str]
    skill: str
    unnamed: bool
    collected: bool
    askings: list[Asking]
    hands: list[int] = []  # those in the tally
    answers: list[AnswerView] = []
    count: int = 0
    tally: list[Bar] = []
    mean: float | None = None
    traceable: bool = False  # whether an unnamed writer may be found, if someone is in danger
    earlier: list[Asking] = []  # those that were answered, and have since given way to another
    common: str = ""  # the wording that every table had, or else the plain one
    unshown: int = 0  # unnamed answers that are still to be collected, or too few
    collectable: bool = False  # whether collecting would show any
    shows_of_hands: list[ShowOfHands] = []
    includes_earlier: bool = False  # whether the tally has answers to an earlier asking
    repeats: int = 0  # unnamed answers in the tally beyond one for each student

    @property
    def given(self) -> list[AnswerView]:
        return [answer for answer in self.answers if answer.values]

    def at(self, table: int | None) -> Asking:
        plain = Asking(table or 0, self.text)
        return next((each for each in self.askings if table in (None, each.table)), plain)

    def asking(self, key: str | None) -> Asking:
        known = (each for each in (*self.askings, *self.earlier) if key and each.key == key)
        return next(known, Asking(0, self.text))

    def answer_of(self, whose: str, key: str) -> AnswerView | None:
        """In a student's view: their own, or their table's."""
        mine = (each for each in self.answers if (each.participant is None) == (whose == "table"))
        return next((each for each in mine if each.asked == key), None)

    def is_earlier(self, key: str | None) -> bool:
        return any(each.key == key for each in self.earlier)

    @property
    def given_by_question(self) -> list[list[AnswerView]]:
        """Answers to earlier questions come last."""
        groups = defaultdict(list)
        for answer in self.given:
            groups[answer.asked, answer.question].append(answer)
        return sorted(
            groups.values(), key=lambda each: (self.is_earlier(each[0].asked), each[0].table or 0)
        )


class PhaseView(Struct, frozen=True):
    position: int
    title: str
    seconds: int
    reached: bool
    script: str
    follow_ups: list[str]
    prompts: list[PromptView]
    ready: list[int] = []  # always empty for a facilitator, in a phase that is unnamed
    ready_count: int = 0

    @property
    def unnamed(self) -> bool:
        return any(prompt.unnamed for prompt in self.prompts)


class Projection(Struct, frozen=True):
    prompt: int
    table: int | None = None
    answer: UUID | None = None
    values: tuple[str, ...] = ()
    name: str = ""
    asked: str | None = PLAIN  # the key of the answer's asking


class LastTry(Struct, frozen=True):
    participant: int | None
    text: str


class DebriefView(Struct, frozen=True):
    framework: str
    mode: str
    current: int
    recapping: bool
    sitting: int
    lobby: list[PromptView]
    phases: list[PhaseView]
    last_tries: list[LastTry] = []
    redirect: str = ""
    projected: Projection | None = None

    @property
    def prompts(self) -> list[PromptView]:
        return [*self.lobby, *(prompt for phase in self.phases for prompt in phase.prompts)]

    @property
    def onward(self) -> int | None:
        """Where Next leads, or None from the last phase."""
        position = max(self.current, 1) if self.recapping else self.current + 1
        return position if position < len(self.phases) else None

    def prompt(self, prompt_id: int) -> PromptView:
        for prompt in self.prompts:
            if prompt.id == prompt_id:
                return prompt
        raise Http404
