from msgspec import Struct

from games.chance import Roll
from games.contract import Coin


class Happening(Struct, frozen=True):
    """What may be shown of one move: the log's lines and a screen's "just now" both start here."""

    kind: str
    scene: int = 0
    by: str | None = None
    other: str | None = None
    thought: int | None = None
    rolls: tuple[Roll, ...] = ()
    paid: tuple[str, ...] = ()
    coins: tuple[Coin, ...] = ()
