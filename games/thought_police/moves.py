"""The moves, as scripts, sockets and the API spell them."""

from msgspec import field

from games.contract import Move, Spoken
from games.thought_police.state import Outcome


class PassAct(Move, frozen=True, kw_only=True, tag="act"):
    """The host records what the state does to telepaths, and to those who shelter them."""

    measures: tuple[str, ...]
    harbouring: tuple[str, ...] = ()


class Setting(Spoken, frozen=True, tag="setting"):
    """The host records where the characters know each other from."""


class WriteCard(Move, frozen=True, kw_only=True, tag="card"):
    """A player's public card."""

    typed = ("character", "description", "fear", "hope")

    character: str = field(default="", name="name")
    description: str = ""
    fear: str = ""
    hope: str = ""


class Relate(Spoken, frozen=True, kw_only=True, tag="relate"):
    """A two-way relationship with another player's character."""

    other: str = field(name="with")


class Deal(Move, frozen=True, kw_only=True, tag="deal"):
    """The host has the secret dealt. Only a script gives `telepaths`."""

    telepaths: tuple[str, ...] | None = None

    @property
    def drawn(self) -> tuple[str, ...] | None:
        return self.telepaths


class Frame(Move, frozen=True, kw_only=True, tag="frame"):
    """A player opens a scene. The drive is what they want from the cast."""

    typed = ("text", "drive")

    cast: tuple[str, ...]
    text: str = ""
    drive: str = ""


class GiveUpTurn(Move, frozen=True, tag="pass"):
    """A player gives up their turn."""


class Ask(Move, frozen=True, kw_only=True, tag="ask"):
    """What is that character really thinking? `said` may quote what they have just said."""

    typed = ("said",)

    of: str
    said: str = ""


class Answer(Spoken, frozen=True, tag="answer"):
    """What the character is really thinking."""


class Agree(Move, frozen=True, tag="agree"):
    """A cast member gives the framer what they want."""


class Block(Move, frozen=True, tag="block"):
    """A cast member refuses, and tosses a coin."""


class Choose(Move, frozen=True, kw_only=True, tag="choose"):
    """After tails, the blocker picks the outcome, and someone pays for it."""

    outcome: Outcome


class AbandonScene(Move, frozen=True, tag="abandon"):
    """The host closes the scene with no outcome."""


class NamePrice(Spoken, frozen=True, tag="price"):
    """Records the last scene's price."""


class Accuse(Move, frozen=True, kw_only=True, tag="accuse"):
    """A free player names another, or with null withdraws."""

    target: str | None


class CallVerdict(Move, frozen=True, tag="verdict"):
    """The host closes the accusations, and the coins are tossed."""


class Narrate(Spoken, frozen=True, tag="narrate"):
    """What comes of the verdict."""


class NewHope(Spoken, frozen=True, tag="hope"):
    """A rewarded player's next hope."""


class Continue(Move, frozen=True, tag="continue"):
    """The host starts the next round, or ends the game if an ending has been reached."""


class EndEarly(Move, frozen=True, tag="end"):
    """The host ends the game now, with the reveal."""


AnyMove = (
    PassAct | Setting | WriteCard | Relate | Deal | Frame | GiveUpTurn | Ask | Answer | Agree
    | Block | Choose | AbandonScene | NamePrice | Accuse | CallVerdict | Narrate | NewHope
    | Continue | EndEarly
)  # fmt: skip
