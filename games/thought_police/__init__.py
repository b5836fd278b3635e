"""The Thought Police, by James Mullen. `docs/thought-police.md` gives the rules."""

from games.contract import Game
from games.thought_police import legality, views
from games.thought_police.deciding import decide, wind_up
from games.thought_police.events import AnyEvent
from games.thought_police.evolving import evolve
from games.thought_police.happenings import recount
from games.thought_police.moves import AnyMove
from games.thought_police.state import HOST, Options, State

THOUGHT_POLICE: Game[State] = Game(
    host=HOST,
    min_seats=3,
    max_seats=8,
    late_seats=False,
    options_type=Options,
    move_type=AnyMove,
    event_type=AnyEvent,
    opening_moves=frozenset({"deal", "frame"}),
    start=lambda seats, options: State(options, seats),
    moves=legality.offers,
    decide=decide,
    evolve=evolve,
    timer=lambda state: None,
    wind_up=wind_up,
    between_scenes=lambda state: state.scene is None,
    over=lambda state: state.over,
    seats=lambda state: state.seats,
    view=views.view,
    story=views.story,
    recount=recount,
    result=views.result,
    secret=views.secret,
)
