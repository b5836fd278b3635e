"""Screwed, by Chris Engle. `docs/self-talk.md` gives the rules."""

from games.contract import Game
from games.screwed import legality, views
from games.screwed.deciding import decide
from games.screwed.events import AnyEvent
from games.screwed.evolving import evolve
from games.screwed.happenings import recount
from games.screwed.moves import AnyMove
from games.screwed.pacing import timer, wind_up
from games.screwed.state import GM, MAX_VOICES, MIN_VOICES, Options, State, start

SCREWED: Game[State] = Game(
    host=GM,
    min_seats=MIN_VOICES,
    max_seats=MAX_VOICES,
    late_seats=True,
    options_type=Options,
    opening_moves=frozenset({"scene"}),
    move_type=AnyMove,
    event_type=AnyEvent,
    start=start,
    moves=legality.offers,
    decide=decide,
    evolve=evolve,
    timer=timer,
    wind_up=wind_up,
    between_scenes=lambda state: state.scene is None,
    over=lambda state: state.over,
    seats=lambda state: state.seats,
    view=views.view,
    story=views.story,
    recount=recount,
    result=views.result,
)
