from contextlib import nullcontext

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from people.refusals import Refused
from people.text import as_number
from sessions_app import codes, joining, pairing
from sessions_app.actors import Player
from web import identity
from web.forms.joining import CodeForm
from web.forms.submitting import posted, submit
from web.gate import open_to


@open_to("anyone")
def enter_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(posted(request))
    if submit(form, lambda code: joining.look_up(code, request.META["REMOTE_ADDR"])) is not None:
        return redirect("pick-name", codes.as_typed(form.cleaned_data["code"]))
    return _code_page(request, form)


@open_to("anyone")
def pick_name(request: HttpRequest, code: str) -> HttpResponse:
    address, chosen = request.META["REMOTE_ADDR"], as_number(request.POST.get("participant", ""))
    seated = identity.player(request)
    try:
        if chosen is None:
            context = {"names": joining.look_up(code, address), "seated": seated}
            return render(request, "joining/names.html", context)
        # A refusal leaves them the seat that they had. With none, a wrong code takes no lock.
        with transaction.atomic() if seated else nullcontext():
            _give_up_seat(seated)
            _device, key = joining.claim(code, chosen, address)
    except Refused as refused:
        form = CodeForm({"code": code})
        form.add_error("code", refused.message)
        return _code_page(request, form)
    # The fragment tells the screen that it need not ask whose seat this is.
    response = redirect(reverse("play", fragment="joined"))
    return identity.hand_key(request, response, identity.SEAT_COOKIE, key)


@open_to("anyone")
def pair(request: HttpRequest) -> HttpResponse:
    form = CodeForm(posted(request))
    form.fields["code"].label = _("Pairing code")
    if key := submit(form, lambda code: pairing.pair(code, request.META["REMOTE_ADDR"])):
        return identity.hand_key(request, redirect("paired"), identity.PAIR_COOKIE, key)
    context = {"form": form, "paired": identity.paired(request) is not None}
    return render(request, "joining/pair.html", context)


@open_to("anyone")
@require_POST
def leave(request: HttpRequest) -> HttpResponse:
    _give_up_seat(identity.player(request))
    response = redirect("join")
    response.delete_cookie(identity.SEAT_COOKIE)
    return response


def _code_page(request: HttpRequest, form: CodeForm) -> HttpResponse:
    context = {"form": form, "seated": identity.player(request) is not None}
    return render(request, "joining/code.html", context)


def _give_up_seat(player: Player | None) -> None:
    if player:
        joining.remove_device(player, player.session_id, player.device_id)
