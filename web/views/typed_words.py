from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from debrief import concerns as answers
from debrief.typed_words import everything_typed
from records.safeguarding import concerns
from sessions_app import moderating
from sessions_app.access import get_session
from sessions_app.concerns import lines
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Concern
from web.forms.concerns import TypedForm
from web.identity import StaffRequest


def typed(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    if request.method == "POST":
        return _change(request, session_id)
    raised = concerns.concerns_of(request.user).filter(session=session)
    context = {
        "session": session,
        "sections": everything_typed(request.user, session_id),
        "concerns": list(raised),
        "waiting": set(concerns.waiting_for(request.user).values_list("pk", flat=True)),
    }
    return render(request, "sessions/typed.html", context)


def _change(request: StaffRequest, session_id: UUID) -> HttpResponse:
    form = TypedForm(request.GET)
    if not form.is_valid():
        return redirect("typed", session_id)
    actor, do, answer = request.user, form.cleaned_data["do"], form.cleaned_data["answer"]
    table, line = form.cleaned_data["table"] or 0, form.cleaned_data["line"] or 0
    changes: dict[str, Callable[..., Concern | None]] = {
        "hide": answers.hide_answer if answer else moderating.hide_line,
        "show": partial(
            answers.show_answer if answer else moderating.show_line,
            version=form.cleaned_data["version"],
        ),
        "flag": answers.flag if answer else lines.flag,
    }
    which = (session_id, answer) if answer else (TableRef(session_id, table), line)
    raised = changes[do](actor, *which)
    if raised:
        return redirect("concern", raised.pk)
    return redirect(
        reverse("typed", args=[session_id], fragment=f"typed-{answer or f'{table}-{line}'}")
    )
