from collections.abc import Callable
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

Changes = dict[str, Callable[..., Concern | None]]
FOR_A_LINE: Changes = {
    "hide": moderating.hide_line,
    "show": moderating.show_line,
    "flag": lines.flag,
}
FOR_AN_ANSWER: Changes = {
    "hide": answers.hide_answer,
    "show": answers.show_answer,
    "flag": answers.flag,
}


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
    do, table, line, answer = (form.cleaned_data[n] for n in ("do", "table", "line", "answer"))
    if answer:
        raised = FOR_AN_ANSWER[do](request.user, session_id, answer)
    else:
        raised = FOR_A_LINE[do](request.user, TableRef(session_id, table or 0), line or 0)
    if raised:
        return redirect("concern", raised.pk)
    return redirect(
        reverse("typed", args=[session_id], fragment=f"typed-{answer or f'{table}-{line}'}")
    )
