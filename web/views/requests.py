from datetime import timedelta
from functools import partial
from uuid import UUID

from django.contrib import messages
from django.db.models import F
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from debrief.downloading import attachment
from people.models import Role
from records import name_checks
from records.oversight import erasing, possible_mentions, releasing, requesting, scrubbing
from records.oversight.requesting import Kind
from web.forms.names import answers_in
from web.forms.requests import (
    ConfirmForm,
    EmergencyForm,
    RedactForm,
    ReleaseForm,
    RequestForm,
    StudentForm,
)
from web.forms.submitting import posted, submit
from web.identity import StaffRequest
from web.paging import page_of

USUALLY_DUE_IN = timedelta(days=30)


def request_list(request: StaffRequest) -> HttpResponse:
    open_first = F("closed_at").desc(nulls_first=True), F("due_on").asc(nulls_last=True), "pk"
    found = requesting.requests_of(request.user).order_by(*open_first)
    context = {
        "page": page_of(request, found),
        "disclosures": page_of(request, releasing.disclosures(request.user), "log"),
        "today": timezone.localdate(),
    }
    return render(request, "requests/list.html", context)


def new(request: StaffRequest, kind: str) -> HttpResponse:
    request.user.require(Role.ADMIN)
    if kind not in Kind.values:
        raise Http404
    form = (EmergencyForm if kind == Kind.EMERGENCY else RequestForm)(
        posted(request), initial={"due_on": timezone.localdate() + USUALLY_DUE_IN}
    )
    if opened := submit(form, requesting.open_request, request.user, kind):
        return redirect("request", opened.pk)
    return render(request, "requests/new.html", {"form": form, "kind": Kind(kind)})


def one(request: StaffRequest, request_id: UUID) -> HttpResponse:
    """Whose records it covers or, once it is closed, what came of it."""
    actor, found = request.user, requesting.get_request(request.user, request_id)
    if not found.is_open or (found.kind == Kind.EMERGENCY and found.opened_by != actor):
        context = {"asked": found, "scrubbing": scrubbing.is_pending()}
        context["readers"] = possible_mentions.readers_of(found)
        return render(request, "requests/closed.html", context)
    candidates, looking = requesting.candidates(actor, request_id), "name" in request.POST
    further = StudentForm(posted(request) if looking else None)
    form = ConfirmForm(None if looking else posted(request), [c.student.pk for c in candidates])
    if (more := submit(further, requesting.look_further, actor, request_id)) is not None:
        messages.info(request, _("More records found: %d.") % more)
        return redirect("request", request_id)
    if submit(form, requesting.confirm, actor, request_id):
        return redirect("erase" if found.kind == Kind.ERASURE else "packet", request_id)
    context = {"asked": found, "candidates": candidates, "form": form, "further": further}
    return render(request, "requests/match.html", context)


def packet(request: StaffRequest, request_id: UUID) -> HttpResponse:
    actor, found = request.user, requesting.get_open(request.user, request_id)
    if not requesting.is_settled(found):
        return redirect("request", request_id)
    if "names" in request.POST:
        name_checks.decide(actor, name_checks.About(request=request_id), answers_in(request.POST))
        return redirect("packet", request_id)
    redacting = "redactions" in request.POST
    redact = RedactForm(
        posted(request) if redacting else None, initial={"redactions": "\n".join(found.redactions)}
    )
    release = ReleaseForm(
        None if redacting else posted(request), initial={"recipient": found.requester}
    )
    left_out = request.POST.getlist("left_out") if redacting else found.left_out
    if submit(redact, partial(releasing.redact, left_out=left_out), actor, request_id):
        return redirect("packet", request_id)
    if submit(release, releasing.release, actor, request_id):
        return redirect("request", request_id)
    shown = releasing.preview(actor, request_id)
    context = {
        "asked": found,
        "packet": shown,
        "names": name_checks.in_packet(actor, shown).questions,
        "therapists": name_checks.therapists_to_ask(actor, shown),
        "redact": redact,
        "release": release,
        "left_out": left_out,
    }
    return render(request, "requests/packet.html", context)


def erase(request: StaffRequest, request_id: UUID) -> HttpResponse:
    actor, found = request.user, requesting.get_open(request.user, request_id)
    if not requesting.is_settled(found):
        return redirect("request", request_id)
    if "sure" in request.POST:
        answers = answers_in(request.POST)
        theirs = {key for key in answers if answers[key]}
        erasing.erase(actor, request_id, mentions=theirs, not_names=answers.keys() - theirs)
        return redirect("request", request_id)
    plan = erasing.plan(actor, request_id)
    questions = (mention.question for mention in plan.mentions)
    names = [each._replace(answer=each.certain or None) for each in questions]
    context = {"asked": found, "plan": plan, "names": names}
    return render(request, "requests/erase.html", context)


@require_POST
def close(request: StaffRequest, request_id: UUID) -> HttpResponse:
    requesting.close(request.user, request_id)
    return redirect("request", request_id)


@require_POST
def set_hold(request: StaffRequest, request_id: UUID) -> HttpResponse:
    requesting.set_hold(request.user, request_id, "on" in request.GET)
    return redirect("request", request_id)


def download(request: StaffRequest, request_id: UUID, extension: str) -> HttpResponse:
    return attachment(*releasing.packet_file(request.user, request_id, extension))
