"""What a live screen is sent."""

from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from debrief.skips import LineInView
from people.models import Staff
from people.refusals import Match
from sessions_app.actors import Paired, Player, SharedScreen
from sessions_app.clock import Reading
from sessions_app.concerns.care import Care

Watcher = Staff | Paired | Player | SharedScreen
Layout = Literal["table", "console", "projector"]


class Viewer(NamedTuple):
    """Who is looking, and at what. With no layout, several tables bring up the console."""

    actor: Watcher
    layout: Layout | None = None
    table: int = 1  # a student is always shown their own


class Reply(Struct, omit_defaults=True):
    id: str
    error: str | None = None
    code: str | None = None
    matches: list[Match] | None = None  # who a name that was refused may be
    revision: int | None = None
    notice: str | None = None
    secret: str | None = None
    care: Care | None = None  # for its sender alone
    lines: list[LineInView] | None = None


class Frame(Struct, omit_defaults=True):
    stage: str  # the session's, or "waiting" for approval, "out" for a break, or "gone"
    layout: Layout = "table"
    regions: dict[str, str] = {}  # HTML by element id; a socket is sent only what changed
    timers: dict[str, Reading | None] = {}
    table: int | None = None
    line: int = 0  # the last in its log
    roles: list[str] = []  # the seats that this screen may move for
    offers: dict[str, list[str]] = {}  # who may make each move now, by "move" and "move:choice"
    host: str | None = None
    spotlight: str | None = None  # the seat that the table is waiting for
    secrets: list[str] = []  # the seats whose secret this screen may ask to see
    real_dice: bool = False
    last_move: int | None = None
    context: dict[str, int] = {}
    reply: Reply | None = None


_encoder = msgspec.json.Encoder(enc_hook=str.__str__)  # the hook unwraps the templates' Markup


def encode(frame: Frame) -> str:
    return _encoder.encode(frame).decode()
