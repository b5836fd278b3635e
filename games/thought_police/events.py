from games.contract import Coin, Event, FinalEvent
from games.thought_police.state import Act, Outcome, Price, Reward


class ActPassed(Event, frozen=True, tag="act_passed"):
    act: Act


class SettingChosen(Event, frozen=True, tag="setting_chosen"):
    pass


class CardWritten(Event, frozen=True, tag="card_written"):
    by: str


class Related(Event, frozen=True, tag="related"):
    by: str
    other: str


class Dealt(FinalEvent, frozen=True, tag="dealt"):
    telepaths: tuple[str, ...]


class Framed(Event, frozen=True, tag="framed"):
    by: str
    cast: tuple[str, ...]


class Passed(Event, frozen=True, tag="passed"):
    by: str


class Asked(Event, frozen=True, tag="asked"):
    by: str
    of: str


class Answered(Event, frozen=True, tag="answered"):
    by: str


class Agreed(Event, frozen=True, tag="agreed"):
    by: str


class Tossed(Event, frozen=True, tag="tossed"):
    by: str
    coin: Coin


class SceneClosed(Event, frozen=True, tag="scene_closed"):
    outcome: Outcome | None = None
    price: Price | None = None


class PriceNamed(Event, frozen=True, tag="price_named"):
    by: str


class Accused(Event, frozen=True, tag="accused"):
    by: str
    target: str | None


class VerdictGiven(Event, frozen=True, tag="verdict_given"):
    accused: str | None = None
    accusers: tuple[str, ...] = ()
    coins: tuple[Coin, ...] = ()
    outed: bool = False
    rewards: tuple[Reward, ...] = ()


class Narrated(Event, frozen=True, tag="narrated"):
    by: str


class Hoped(Event, frozen=True, tag="hoped"):
    by: str


class RoundBegan(Event, frozen=True, tag="round_began"):
    pass


class Revealed(FinalEvent, frozen=True, tag="revealed"):
    pass


AnyEvent = (
    ActPassed | SettingChosen | CardWritten | Related | Dealt | Framed | Passed | Asked | Answered
    | Agreed | Tossed | SceneClosed | PriceNamed | Accused | VerdictGiven | Narrated | Hoped
    | RoundBegan | Revealed
)  # fmt: skip
