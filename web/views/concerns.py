"""A list that a room could safely see, and behind it each concern's own private page."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from records.safeguarding import advice, concerns, decisions, escalation
from records.safeguarding.concerns import Reader
from sessions_app import signals
from sessions_app.access import get_session
from sessions_app.actors import Paired
from web import identity
from web.forms.concerns import DecisionForm, SignalForm
from web.forms.submitting import posted, submit
from web.gate import open_to
from web.identity import StaffRequest
from web.paging import page_of


def concern_list(request: StaffRequest) -> HttpResponse:
    return _list(request, request.user)


def concern(request: StaffRequest, concern_id: UUID) -> HttpResponse:
    return _one(request, request.user, concern_id)


@open_to("anyone")
def paired_list(request: HttpRequest) -> HttpResponse:
    helper = identity.paired(request)
    return _list(request, helper) if helper else redirect("pair")


@open_to("anyone")
def paired_concern(request: HttpRequest, concern_id: UUID) -> HttpResponse:
    helper = identity.paired(request)
    return _one(request, helper, concern_id) if helper else redirect("pair")


@open_to("locked")
@require_safe
def signal(request: StaffRequest) -> HttpResponse:
    """What every staff page asks. It keeps no page awake, and gives no name or words."""
    form = SignalForm(request.GET)
    besides = form.cleaned_data["besides"] if form.is_valid() else None
    return _signal(request.user, besides, "concerns", partial(reverse, "run"))


@open_to("anyone")
@require_safe
def paired_signal(request: HttpRequest) -> HttpResponse:
    helper = identity.paired(request)
    if helper is None:
        return redirect("pair")
    return _signal(helper, None, "paired-concerns", lambda args: reverse("paired"))


def _signal(
    actor: Reader, besides: UUID | None, list_view: str, session_url: Callable[..., str]
) -> JsonResponse:
    waiting = concerns.waiting_for(actor)
    if count := (waiting.exclude(session=besides) if besides else waiting).count():
        text = ngettext(
            "Something is waiting for you to read in private.",
            "%(num)d things are waiting for you to read in private.",
            count,
        )
        return JsonResponse({"text": text % {"num": count}, "url": reverse(list_view)})
    if session_id := signals.calling(actor, besides):
        text = _("A session needs you. Go back to it.")
        return JsonResponse({"text": text, "url": session_url(args=[session_id])})
    return JsonResponse({})


def _list(request: HttpRequest, actor: Reader) -> HttpResponse:
    context = {
        "page": page_of(request, concerns.concerns_of(actor)),
        "waiting": set(concerns.waiting_for(actor).values_list("pk", flat=True)),
    }
    return _render(request, actor, "concerns/list.html", context)


def _one(request: HttpRequest, actor: Reader, concern_id: UUID) -> HttpResponse:
    form = DecisionForm(posted(request))
    if submit(form, decisions.decide, actor, concern_id):
        return redirect(request.path)
    found = concerns.read(actor, concern_id)
    context = {
        "owner": concerns.is_owner(actor, found),
        "concern": found,
        "about": concerns.context_of(found),
        "choices": decisions.choices(actor, found),
        "steps": list(found.steps.select_related("staff")),
        "unreached": escalation.unreached_about(found),
        "advice": advice,
        "form": form,
    }
    return _render(request, actor, "concerns/concern.html", context)


def _render(
    request: HttpRequest, actor: Reader, page: str, context: dict[str, Any]
) -> HttpResponse:
    if isinstance(actor, Paired):  # the gate sets the zone only for staff
        timezone.activate(get_session(actor, actor.session_id).group.organisation.zone)
    return render(request, page, context | {"paired": isinstance(actor, Paired)})
