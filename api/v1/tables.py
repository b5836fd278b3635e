from typing import Any
from uuid import UUID

import msgspec
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import IsPlayer, IsStaff, actor, staff
from api.commanding import command_schema, send
from api.parsing import validated
from api.schema import respond, shape
from commands import messages
from commands.messages import Command
from games.contract import Offer
from games.registry import GAMES
from games.screwed.views import ScrewedView
from games.scripts import Script
from games.thought_police.views import Secret, ThoughtPoliceView
from people.refusals import Invalid
from sessions_app import playing, secrets, wording
from sessions_app.actors import Player
from sessions_app.clock import Reading, reading
from sessions_app.concerns.care import Care
from sessions_app.log import store
from sessions_app.log.controls import Pace
from sessions_app.log.history import LogLine, read_log
from sessions_app.log.scripting import export_script
from sessions_app.log.snapshot import Holder, Snapshot, TableRef


class TableView(Struct):
    """`offers` are the moves that the caller may make now. `last_move` is the line to undo."""

    number: int
    stage: str
    clock: Reading | None
    warning: str | None
    countdown: Reading | None
    pace: Pace
    holders: tuple[Holder, ...]
    game: ScrewedView | ThoughtPoliceView | None
    offers: list[Offer]
    last_move: int | None
    latest: str | None
    paused: bool
    message: str
    signal: str | None
    care: Care | None  # for the caller alone, if screening has just held their words back


class UndoSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField(help_text="The table's `last_move`.")


class WordsSerializer(serializers.Serializer[Any]):
    words = serializers.DictField(child=serializers.CharField(), help_text="As in `care.words`.")


class SeatSerializer(serializers.Serializer[Any]):
    roles = serializers.ListField(
        child=serializers.CharField(), help_text="In place of any others."
    )


MOVE = {"anyOf": [shape(game.move_type, f"{name}.") for name, game in GAMES.items()]}
TABLE = {200: shape(TableView)}


class AtTable(APIView):
    permission_classes: list[Any] = [IsStaff | IsPlayer]

    def run(self, command: Command) -> Response:
        care = send(self.request, command).care
        ref = TableRef(self.kwargs["session_id"], self.kwargs["number"])
        return self.current(playing.look(actor(self.request), ref), care)

    def current(self, table: Snapshot, care: Care | None = None) -> Response:
        now, viewer = timezone.now(), actor(self.request)
        due, offers = table.countdown(now), table.offers(now)
        signal = "pause" if "pause" in table.signals else next(reversed(table.signals), None)
        if isinstance(viewer, Player):
            signal = None
            roles, withheld = table.moves_for(viewer.participant_id), table.lesson.facilitator_moves
            offers = [offer for offer in offers if offer.by in roles and offer.move not in withheld]
        return respond(
            TableView(
                number=table.ref.number,
                stage=str(table.stage),
                clock=reading(table.clock, now),
                warning=table.warning(now),
                countdown=reading(due.countdown, now) if due else None,
                pace=table.pace,
                holders=table.holders,
                game=table.view(),
                offers=offers,
                last_move=table.last_move,
                latest=wording.happening(table.lesson, table.latest) if table.latest else None,
                paused=table.paused,
                message=table.message,
                signal=signal,
                care=care,
            )
        )


class TableDetail(AtTable):
    @extend_schema(responses=TABLE)
    def get(self, request: Request, session_id: UUID, number: int) -> Response:
        """The game as it stands."""
        return self.current(playing.look(actor(request), TableRef(session_id, number)))


class Moves(AtTable):
    @command_schema(request={"application/json": MOVE}, responses=TABLE)
    def post(self, request: Request, session_id: UUID, number: int) -> Response:
        """Make a move. The facilitator may move for any seat."""
        care = send(request, messages.Move(dict(request.data))).care
        return self.current(store.peek(TableRef(session_id, number)), care)  # which needs no query


class LineWords(AtTable):
    permission_classes = [IsPlayer]

    @command_schema(request=WordsSerializer, responses=TABLE)
    def put(self, request: Request, session_id: UUID, number: int, line: int) -> Response:
        """Reword your own line, if `care` offered that."""
        return self.run(messages.Reword(line, **validated(WordsSerializer, request)))


class Undo(AtTable):
    @command_schema(request=UndoSerializer, responses=TABLE)
    def post(self, request: Request, session_id: UUID, number: int) -> Response:
        """Take back the last move."""
        return self.run(messages.Undo(**validated(UndoSerializer, request)))


class TablePace(AtTable):
    @command_schema(request={"application/json": shape(Pace)}, responses=TABLE)
    def put(self, request: Request, session_id: UUID, number: int) -> Response:
        """Set the countdowns, and whose dice are used."""
        try:
            pace = msgspec.convert(request.data, Pace)
        except msgspec.ValidationError as error:
            raise Invalid(str(error)) from error
        return self.run(messages.Pace(**msgspec.structs.asdict(pace)))


class SeatDetail(AtTable):
    @command_schema(request=SeatSerializer, responses=TABLE)
    def put(self, request: Request, session_id: UUID, number: int, participant_id: int) -> Response:
        """Take a part, or as the facilitator give any, the host's included."""
        return self.run(messages.Seat(participant_id, **validated(SeatSerializer, request)))


class Log(APIView):
    @extend_schema(responses={200: shape(list[LogLine])})
    def get(self, request: Request, session_id: UUID, number: int) -> Response:
        """Every move that stands, in order."""
        return respond(read_log(staff(request), TableRef(session_id, number)))


class SecretDetail(APIView):
    permission_classes = [IsStaff | IsPlayer]

    @extend_schema(responses={200: shape(Secret)})
    def get(self, request: Request, session_id: UUID, number: int, seat: str) -> Response:
        """A seat's own secret. Only the student who holds it is told, never a facilitator."""
        return respond(secrets.tell(actor(request), TableRef(session_id, number), seat)[0])


class ScriptDetail(APIView):
    @extend_schema(responses={200: shape(Script)})
    def get(self, request: Request, session_id: UUID, number: int) -> Response:
        """The game as a script for `aside replay`. A game with a secret must be over."""
        return respond(export_script(staff(request), TableRef(session_id, number)))
