"""Who plays which role. People come and go; the game's seats stay."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people.refusals import Invalid, Refused
from sessions_app.access import check_facilitator, check_stage, get_session
from sessions_app.actors import Actor, Player
from sessions_app.content.shapes import Lesson
from sessions_app.log import store
from sessions_app.log.controls import SeatsChanged
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Seat, Stage


def check_roles(lesson: Lesson, roles: Collection[str]) -> None:
    if not lesson.names.keys() >= set(roles):
        raise Invalid(_("Choose from the listed voices."), "roles")


def open_roles(snapshot: Snapshot, participant_id: int) -> list[str]:
    """The roles that someone could take: any while there is room, then only those to share."""
    others = {holder.role for holder in snapshot.holders if holder.participant_id != participant_id}
    in_use = others.union(snapshot.seats)
    room = len(in_use) < snapshot.game.max_seats
    return [role.id for role in snapshot.lesson.roles if room or role.id in in_use]


@transaction.atomic
def seat(actor: Actor, ref: TableRef, participant_id: int, role: str | None) -> None:
    """Give a participant this role in place of any other, or none."""
    session = get_session(actor, ref.session_id, lock=True)
    check_stage(session.stage, Stage.OPEN, Stage.PLAY)
    participant = get_object_or_404(session.participants, pk=participant_id)
    snapshot = store.read(ref)
    if not isinstance(actor, Player) or actor.participant_id != participant_id:
        check_facilitator(actor)
    elif set(snapshot.roles_of(participant_id)) & set(snapshot.seats) - {role}:
        raise PermissionDenied(_("Play has started. Ask your facilitator to change your voice."))
    participant.seats.all().delete()
    if role:
        check_roles(session.lesson, [role])
        if role not in open_roles(snapshot, participant_id):
            raise Refused(_("The table is full. Share one of the voices in play."), "table_full")
        Seat.objects.create(table_id=snapshot.table_id, participant=participant, role=role)
        session.participants.filter(pk=participant_id).update(absent=False)
    store.append_to_all(session, actor, SeatsChanged())
