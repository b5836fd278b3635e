"""Every command, as a live screen spells it. `do` is the class's name in lower case."""

from typing import Annotated, Any, Literal
from uuid import UUID

from msgspec import Meta, Struct

from sessions_app.attendance import Presence
from sessions_app.log.controls import Seconds

RequestId = Annotated[str, Meta(pattern=r"^[\w-]{1,64}\Z")]


class Envelope(Struct):
    id: RequestId


class Command(Struct, tag_field="do", tag=str.lower, kw_only=True, omit_defaults=True):
    id: RequestId = ""  # a screen always gives one, and an API call may
    table: int = 1


class Sync(Command):
    """Asks for nothing but a fresh frame."""


class Move(Command):
    move: dict[str, Any]


class Undo(Command):
    line: int


class Pace(Command):
    opening_seconds: Seconds
    contest_seconds: Seconds
    real_dice: bool


class Seat(Command):
    participant: int
    roles: list[str]


class Secret(Command):
    seat: str


class Start(Command):
    roles: list[str] = []
    absent: list[int] | None = None  # the whole register, if the screen shows one


class Pause(Command):
    pass


class Hold(Command):
    """Pauses one table, or lets it go on."""

    held: bool


class Skip(Command):
    what: Literal["line", "scene", "moments"]
    prompt: int | None = None
    seen: int | None = None


class Lines(Command):
    """Asks which lines could be skipped, or pointed to."""


class Talk(Command):
    at: int | None = None  # the table, if the screen is showing one
    text: str = ""
    line: int | None = None
    participant: int | None = None


class Reword(Command):
    line: int
    words: dict[str, str]


class Pass(Command):
    seat: str | None = None  # a student's own part, unless it is given


class StepOut(Command):
    out: bool


class Bookmark(Command):
    pass


class Hide(Command):
    line: int
    hidden: bool = True
    version: str | None = None  # of the words to bring back


class HideAnswer(Command):
    answer: UUID
    hidden: bool = True
    version: str | None = None  # of the words to bring back


class Share(Command):
    line: int | None


class Seen(Command):
    pass


class Message(Command):
    text: str
    to: int | None = None


class IgnoreBell(Command):
    pass


class Resume(Command):
    pass


class Extend(Command):
    minutes: int


class Stop(Command):
    pass


class Reveal(Command):
    pass


class Phase(Command):
    position: int


class Answer(Command):
    prompt: int
    values: list[str]
    participant: int | None = None
    for_table: bool = False
    revision: int | None = None
    asked: str | None = None


class Hands(Command):
    prompt: int
    counts: list[int]
    asked: str | None = None


class Ready(Command):
    position: int | None = None
    ready: bool = True


class Mode(Command):
    mode: str


class Moment(Command):
    prompt: int
    moment: str | None


class Observe(Command):
    goal: UUID
    mark: str
    meeting: UUID | None = None


class Unobserve(Command):
    observation: UUID


class Flag(Command):
    participant: int


class Collect(Command):
    prompt: int


class Project(Command):
    prompt: int | None = None
    of: int | None = None  # the table whose moment to show
    answer: UUID | None = None
    named: bool = False


class End(Command):
    pass


class Admit(Command):
    device: int


class Remove(Command):
    device: int


class Mark(Command):
    participant: int
    attendance: Presence


class Regroup(Command):
    absent: list[int] = []
    tables: int | None = None


class Place(Command):
    participant: int


class Pair(Command):
    pass


class Unpair(Command):
    pairing: int


class Enlist(Command):
    names: str = ""
    same: UUID | None = None
    namesake: bool = False


class Joining(Command):
    open: bool


class Network(Command):
    open: bool


AnyCommand = (
    Sync | Move | Undo | Pace | Seat | Start | Pause | Resume | Extend | Stop | Phase | Answer | End
    | Admit | Remove | Mark | Enlist | Joining | Network | Secret | Reveal | Hold | Skip | Pass
    | StepOut | Bookmark | Hide | Share | Seen | Message | IgnoreBell | Regroup | Place | Pair
    | Unpair | Hands | Ready | Mode | Moment | Collect | Project | Observe | Unobserve | Flag
    | Lines | Talk | Reword | HideAnswer
)  # fmt: skip
