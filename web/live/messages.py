"""What a live screen may send. `do` is the class's name in lower case."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from sessions_app.log.controls import Seconds


class Envelope(Struct):
    id: Annotated[str, Meta(pattern=r"^[\w-]{1,64}\Z")]


class Command(Envelope, tag_field="do", tag=str.lower, kw_only=True):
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


class Pause(Command):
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
    text: str
    participant: int | None = None
    revision: int | None = None


class End(Command):
    pass


class Admit(Command):
    device: int


class Remove(Command):
    device: int


class Absent(Command):
    participant: int
    absent: bool


class Enlist(Command):
    names: str


class Joining(Command):
    open: bool


class Network(Command):
    open: bool


AnyCommand = (
    Sync | Move | Undo | Pace | Seat | Start | Pause | Resume | Extend | Stop | Phase | Answer | End
    | Admit | Remove | Absent | Enlist | Joining | Network | Secret | Reveal
)  # fmt: skip
