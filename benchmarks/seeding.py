"""Starts tables in a running server's database, through Aside's own operations.

`python -m benchmarks.seeding GROUP GAME TABLES MOVES SEED` prints each one's session and seat keys.
"""

import json
import random
import sys

import django
from django.db import transaction
from django.utils import timezone

import aside  # noqa: F401 (it names the settings)

django.setup()

from benchmarks.moves import GAMES, Game, random_move
from games.contract import by_move
from people.models import Group
from sessions_app import joining, scheduling, seating, stages
from sessions_app.actors import SYSTEM
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef


@transaction.atomic
def start_table(group: Group, game: Game) -> tuple[TableRef, dict[str, str]]:
    teacher, keys = group.facilitator, {}
    plan = {"scenario": game.scenario, "starts_at": timezone.now(), "play_minutes": 180}
    session = stages.open_session(teacher, scheduling.schedule(teacher, group=group.pk, **plan).pk)
    ref = TableRef(session.pk, 1)
    for seat, person in zip(game.seats, session.participants.all(), strict=True):
        keys[seat] = joining.claim(session.code or "", person.pk, "seeding")[1]
        seating.seat(teacher, ref, person.pk, [seat])
    stages.start_play(teacher, session.pk)
    return ref, keys


@transaction.atomic
def play(ref: TableRef, game: Game, count: int, chance: random.Random) -> None:
    table, now = store.read(ref), timezone.now()
    for _move in range(count):
        move = random_move(chance, game, by_move(table.offers(now)), {}, endless=True)
        table = store.append_unchecked(table, SYSTEM, table.game.parse(move))


def main(group: str, name: str, tables: int, moves: int, seed: int) -> None:
    found, chance = [], random.Random(seed)
    for _table in range(tables):
        ref, keys = start_table(Group.objects.get(pk=group), GAMES[name])
        play(ref, GAMES[name], moves, chance)
        found.append((str(ref.session_id), keys))
    print(json.dumps(found))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
