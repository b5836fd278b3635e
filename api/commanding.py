"""How a call that changes a live session reaches it: as the command that a screen would send."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from msgspec.structs import replace
from rest_framework.request import Request

from api.authentication import actor
from commands import receipts
from commands.dispatching import carry_out
from commands.messages import Command
from commands.outcome import Outcome
from people.refusals import Invalid

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location="header",
    description="Up to 64 random characters. Sending the same call again with it changes nothing.",
)

command_schema = partial(extend_schema, parameters=[IDEMPOTENCY_KEY])


def send(request: Request, command: Command) -> Outcome:
    """To the session in the call's address, and to the table there, if it names one."""
    route = request.parser_context["kwargs"]
    addressed = replace(command, id=_key(request), table=route.get("number", command.table))
    return carry_out(actor(request), route["session_id"], addressed)


def only_once(request: Request, session_id: UUID, operation: Callable[[], None]) -> None:
    """For a call that no live screen may make, and which therefore has no command."""

    def act() -> Outcome:
        operation()
        return Outcome()

    if key := _key(request):
        receipts.once(actor(request), session_id, Command(id=key), act)
    else:
        operation()


def _key(request: Request) -> str:
    key = request.headers.get("Idempotency-Key", "")
    if len(key) > 64:
        raise Invalid(_("An Idempotency-Key has at most 64 characters."))
    return key
