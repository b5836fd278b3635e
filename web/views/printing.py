from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from debrief.frameworks.library import for_session
from sessions_app import playing, secrets
from sessions_app.access import get_session
from sessions_app.log.snapshot import TableRef
from web import identity
from web.gate import open_to
from web.identity import StaffRequest


def rules_aid(request: StaffRequest, session_id: UUID) -> HttpResponse:
    lesson = get_session(request.user, session_id).lesson
    return render(request, "print/rules.html", {"lesson": lesson})


def pack(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    framework = for_session(session)
    context = {"session": session, "lesson": session.lesson, "framework": framework}
    return render(request, "print/pack.html", context)


@open_to("locked")
def slips(request: StaffRequest, session_id: UUID) -> HttpResponse:
    """Secrets on paper. Only table mode is told any, so a facilitator never is by accident."""
    actor = identity.facilitator(request) or request.user
    ref = TableRef(session_id, identity.viewer(request, actor).table)
    table = playing.look(actor, ref)
    told = {seat: secrets.tell(actor, ref, seat)[1] for seat in secrets.may_see(actor, table)}
    return render(request, "print/slips.html", {"lesson": table.lesson, "secrets": told})
