from msgspec.structs import replace

from games.screwed.views import ScrewedView
from sessions_app.log.snapshot import Snapshot
from sessions_app.wording import happening
from web.live.drawing import Pen, macros


def shared_regions(draw: Pen, table: Snapshot, view: ScrewedView) -> dict[str, str]:
    board, scene = macros("live/screwed/board.html"), view.scene
    thoughts = scene.thoughts if scene else ()
    plan = [thought for thought in thoughts if thought.fate == "plan"]
    return {
        "seats": "".join(
            [
                draw(
                    board.seat,
                    v.seat,
                    v.tokens,
                    table.players(v.seat),
                    v.seat == view.turn,
                    v.seat in table.passing,
                )
                for v in view.voices
            ]
        ),
        "arrivals": draw(macros("live/seat.html").arrivals, table.holders, table.seats),
        "scene": draw(board.scene, scene and scene.number, scene and scene.text),
        "thoughts": "".join([draw(board.thought, thought) for thought in thoughts]),
        "ending": draw(board.ending, scene and scene.frozen, scene and scene.consequences),
        "now": _now(draw, table, view),
        "keepable": "".join([draw(board.keepable, thought) for thought in plan]),
        "no": draw(board.no, scene is not None and scene.frozen),
        "guidance": _guidance(draw, table, view),
    }


def host_regions(draw: Pen, table: Snapshot, view: ScrewedView) -> dict[str, str]:
    host, outline = (
        macros("live/screwed/host.html"),
        view.scene and replace(view.scene, thoughts=()),
    )
    return {
        "host": draw(host.prompt, outline),
        "coaching": draw(host.coaching, *_coaching(view, table.passing)),
    }


def scene_number(view: ScrewedView) -> int:
    return view.scene.number if view.scene else 0


def spotlight(view: ScrewedView) -> str | None:
    return view.turn


def finale(draw: Pen, view: ScrewedView, number: int | None) -> str:
    return ""


def _coaching(view: ScrewedView, passing: frozenset[str]) -> tuple[int, str | None, bool]:
    """Which of the lesson's tips fits, a voice to call on, and whether that is to open."""
    scene = view.scene
    if not (scene and scene.open):
        return (3 if scene else 4), None, False
    heard = {thought.by for thought in scene.thoughts}
    unheard = [voice for voice in view.voices if voice.seat not in heard | passing]
    if unheard and len(scene.thoughts) != 1 and not (view.turn or scene.frozen):
        return 0, min(unheard, key=lambda voice: voice.thoughts).seat, not heard
    return min(len(scene.thoughts) // 3, 2), None, False


def _now(draw: Pen, table: Snapshot, view: ScrewedView) -> str:
    contests, scene, latest = macros("live/screwed/contest.html"), view.scene, table.latest
    if scene and (contest := view.contest):
        at_stake = scene.thoughts[contest.thought - 1].text if contest.thought else None
        news = (
            happening(draw.lesson, latest)
            if latest and latest.kind in ("spend", "unopposed")
            else ""
        )
        if contest.picking_sides:
            rows = [draw(contests.sides, table.seats, contest.backers, contest.by)]
        else:
            top = max((roll.total for roll in contest.rolls), default=0) if contest.backers else 0
            rows = [
                draw(
                    contests.roll,
                    roll,
                    roll.seat in contest.backers if top else None,
                    roll.total == top,
                )
                for roll in contest.rolls
            ]
        return draw(contests.card, contest, scene.frozen, at_stake, tuple(rows), news)
    if scene and scene.open and not (scene.thoughts or scene.timed_out):
        return draw(contests.opening)
    if latest:
        return draw(contests.latest, happening(draw.lesson, latest), latest.rolls)
    played_today = scene is not None and scene.line > table.base
    return draw(contests.undone) if played_today else ""


def _guidance(draw: Pen, table: Snapshot, view: ScrewedView) -> str:
    board, scene = macros("live/screwed/board.html"), view.scene
    if table.paused:
        return draw(board.waiting, "paused")
    if not (scene and scene.open):
        return draw(board.waiting, "scene")
    if view.contest or scene.timed_out:
        return draw(board.waiting, "dice" if view.contest else "ending")
    if view.lap:
        return draw(board.turn, view.turn, view.lap) if scene.thoughts else ""
    return "".join([draw(board.actions_left, v.seat, v.actions_left) for v in view.voices])
