from games.chance import Roll
from games.contract import Event
from games.screwed.state import Fate, ThoughtKind


class SceneSet(Event, frozen=True, tag="scene_set"):
    order: tuple[str, ...] = ()  # empty unless voices take turns


class ThoughtAdded(Event, frozen=True, tag="thought_added"):
    by: str
    kind: ThoughtKind


class TimedOut(Event, frozen=True, tag="timed_out"):
    pass


class Objected(Event, frozen=True, tag="objected"):
    by: str
    thought: int
    roll: Roll


class Challenged(Event, frozen=True, tag="challenged"):
    by: str
    keep: tuple[int, ...]


class SideTaken(Event, frozen=True, tag="side_taken"):
    by: str
    backs: bool


class Rolled(Event, frozen=True, tag="rolled"):
    rolls: tuple[Roll, ...]


class SaidNo(Event, frozen=True, tag="said_no"):
    roll: Roll


class Rerolled(Event, frozen=True, tag="rerolled"):
    by: str
    roll: Roll


class Settled(Event, frozen=True, tag="settled"):
    succeeded: bool
    paid: tuple[str, ...]
    fates: tuple[tuple[int, Fate], ...] = ()
    frozen_by: str | None = None


class Passed(Event, frozen=True, tag="passed"):
    by: str
    paid: bool


class SceneClosed(Event, frozen=True, tag="scene_closed"):
    abandoned: bool = False


class VoiceJoined(Event, frozen=True, tag="voice_joined"):
    seat: str


class Ended(Event, frozen=True, tag="ended"):
    pass


AnyEvent = (
    SceneSet | ThoughtAdded | TimedOut | Objected | Challenged | SideTaken | Rolled | SaidNo
    | Rerolled | Settled | Passed | SceneClosed | VoiceJoined | Ended
)  # fmt: skip
