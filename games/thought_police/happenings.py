"""What may be shown of one move. The deal is recounted without its outcome."""

from collections.abc import Sequence

from games.contract import Event
from games.happening import Happening
from games.thought_police import events
from games.thought_police.state import State


def recount(before: State, happened: Sequence[Event]) -> Happening:
    scene = before.scene.number if before.scene else 0
    match happened:
        case [*_, events.Revealed()]:
            return Happening("end")
        case [events.ActPassed()]:
            return Happening("act")
        case [events.SettingChosen()]:
            return Happening("setting")
        case [events.CardWritten(by)]:
            return Happening("card", by=by)
        case [events.Related(by, other)]:
            return Happening("relate", by=by, other=other)
        case [events.Dealt()]:
            return Happening("deal")
        case [events.Framed(by)]:
            return Happening("frame", len(before.closed) + 1, by)
        case [events.Passed(by)]:
            return Happening("pass", by=by)
        case [events.Asked(by, of)]:
            return Happening("ask", scene, by, of)
        case [events.Answered(by)]:
            return Happening("answer", scene, by)
        case [events.Agreed(by), *closed]:
            return Happening("met" if closed else "agree", scene, by)
        case [events.Tossed(by, coin), *_]:
            return Happening(coin, scene, by, coins=(coin,))
        case [events.SceneClosed(outcome, price)] if price:
            return Happening(f"{outcome}_at_a_price", scene, price.named_by, price.paid_by)
        case [events.SceneClosed()]:
            return Happening("abandon", scene)
        case [events.PriceNamed(by)]:
            return Happening("price", len(before.closed), by)
        case [events.Accused(by, target)]:
            return Happening("accuse" if target else "withdraw", by=by, other=target)
        case [events.VerdictGiven(accused, _, coins, outed)]:
            kind = "outed" if outed else "cleared" if accused else "quiet"
            return Happening(kind, other=accused, coins=coins)
        case [events.Narrated(by)]:
            return Happening("narrate", by=by)
        case [events.Hoped(by)]:
            return Happening("hope", by=by)
        case [events.RoundBegan()]:
            return Happening("round")
    raise TypeError(happened)
