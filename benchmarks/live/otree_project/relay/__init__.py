"""The least that a live game can be in oTree: it saves each message, and sends it to the group."""

from collections.abc import Iterator
from typing import Any

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, ExtraModel, Page, models


class C(BaseConstants):
    NAME_IN_URL = "relay"
    PLAYERS_PER_GROUP = 6
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    pass


class Move(ExtraModel):
    player = models.Link(Player)
    move = models.StringField()
    text = models.LongStringField()


class Table(Page):
    @staticmethod
    def live_method(player: Player, data: dict[str, str]) -> dict[int, object]:
        Move.create(player=player, **data)
        return {0: data}


def custom_export(players: list[Player]) -> Iterator[list[Any]]:
    yield ["session", "table", "seat", "line", "move", "text"]
    for move in Move.filter():
        player = move.player
        where = [player.session.code, player.group.id_in_subsession, player.id_in_group]
        yield [*where, move.id, move.move, move.text]


page_sequence = [Table]
