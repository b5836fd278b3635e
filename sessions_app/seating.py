"""Who plays which role. People come and go; the game's seats stay."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people.refusals import Invalid, Refused
from sessions_app.access import check_facilitator, check_stage, get_session
from sessions_app.actors import Actor, Player
from sessions_app.content.lesson import Lesson
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Seat, Stage


def check_roles(lesson: Lesson, roles: Collection[str]) -> None:
    if not set(roles) <= set(lesson.role_ids):
        raise Invalid(_("Choose from the listed parts."), "roles")


def _others(table: Snapshot, participant_id: int) -> set[str]:
    held = {holder.role for holder in table.holders if holder.participant_id != participant_id}
    return held - {table.game.host}


def can_be_given(table: Snapshot, participant_id: int) -> list[str]:
    """What a facilitator may give someone: any role while there is room, then one to share."""
    in_use = _others(table, participant_id).union(table.seats)
    room = len(in_use) < table.game.max_seats and (table.game.late_seats or not table.seats)
    return [role for role in table.lesson.role_ids if room or role in in_use] + [table.game.host]


def can_be_taken(table: Snapshot, participant_id: int) -> list[str]:
    """What a student may choose for themselves."""
    roles = can_be_given(table, participant_id)[:-1]
    if table.game.secret is None:
        return roles
    if table.state:  # a seat may come with a secret now, so only the facilitator hands one over
        return []
    # A cast holds together when it is played from the top, so only that many are on offer.
    roles = roles[: max(table.game.min_seats, len(table.devices))]
    free = [role for role in roles if role not in _others(table, participant_id)]
    return free if free or table.roles_of(participant_id) else roles


@transaction.atomic
def seat(actor: Actor, ref: TableRef, participant_id: int, roles: Collection[str]) -> None:
    """Give a participant these roles in place of any others. The host's part is one of them."""
    session = get_session(actor, ref.session_id, lock=True)
    check_stage(session.stage, Stage.OPEN, Stage.PLAY)
    table, wanted = store.read(ref), set(roles)
    participant = get_object_or_404(session.participants, pk=participant_id, table=table.table_id)
    playing = wanted - {table.game.host}
    check_roles(table.lesson, playing)
    in_use = _others(table, participant_id).union(table.seats, playing)
    if len(in_use) > table.game.max_seats or wanted - {*can_be_given(table, participant_id)}:
        raise Refused(_("The table is full. Share one of the parts in play."), "table_full")
    if isinstance(actor, Player) and actor.participant_id == participant_id:
        _check_own_choice(table, participant_id, wanted)
    else:
        check_facilitator(actor)
    participant.end_spell()
    participant.seats.all().delete()
    Seat.objects.bulk_create(
        Seat(table_id=table.table_id, participant=participant, role=role)
        for role in table.lesson.names
        if role in wanted
    )
    store.reseat(actor, participant)


def _check_own_choice(table: Snapshot, participant_id: int, wanted: set[str]) -> None:
    held = set(table.roles_of(participant_id))
    if wanted == held:
        return
    if held & {*table.seats, table.game.host} or len(wanted) > 1:
        raise PermissionDenied(_("Ask your facilitator to change your part."))
    if not wanted <= set(can_be_taken(table, participant_id)):
        raise PermissionDenied(_("That part isn’t free. Choose another, or ask your facilitator."))
