from functools import partial
from uuid import UUID

from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from debrief.downloading import attachment
from records import documents, files, notes
from records.caseload import peers_of
from records.models import Note
from sessions_app.access import get_session
from web.forms.records import AddendumForm, NoteForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def after_session(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    first = notes.unsigned(request.user).filter(visit__attendance__meeting__session=session).first()
    if first:
        return redirect("note", first.pk)
    last = session.meetings.exclude(ends_at=None).last()
    return redirect("meeting", last.pk) if last else redirect("caseload")


def note(request: StaffRequest, note_id: UUID) -> HttpResponse:
    actor, found = request.user, notes.get_note(request.user, note_id)
    if found.signed_at and "revision" not in request.POST:
        return _signed(request, found)
    form = NoteForm(posted(request), initial=_typed(found))
    form.fields["assessment"].widget.attrs["autofocus"] = True

    def finish(**typed: str) -> Note:
        saved = notes.save_draft(actor, note_id, **typed)  # type: ignore[arg-type]
        form.data = {**form.data.dict(), "revision": saved.revision, "shared_was": typed["shared"]}  # type: ignore[attr-defined]
        if "replace" in request.POST:
            return notes.replace_names(actor, note_id)
        return notes.sign(actor, note_id, not_names=request.POST.getlist("not_names"))

    if done := submit(form, finish):
        return _onward(request, done)
    found = notes.get_note(actor, note_id)
    context = {"form": form, "others": _same_meeting(request, found), **_preview(found)}
    return render(request, "records/note.html", context)


@require_POST
def autosave(request: StaffRequest, note_id: UUID) -> HttpResponse:
    notes.get_note(request.user, note_id)
    form = NoteForm(request.POST)
    saved = submit(form, notes.save_draft, request.user, note_id)
    if saved is None:
        return JsonResponse(
            {"error": " ".join(str(e) for errors in form.errors.values() for e in errors)}
        )
    preview = render_to_string("records/preview.html", _preview(saved), request)
    return JsonResponse({"revision": saved.revision, "preview": preview})


def download(request: StaffRequest, note_id: UUID, extension: str) -> HttpResponse:
    return attachment(*files.note_file(request.user, note_id, extension))


def _signed(request: StaffRequest, found: Note) -> HttpResponse:
    form = AddendumForm(posted(request))
    add = partial(notes.add_addendum, not_names=request.POST.getlist("not_names"))
    if submit(form, add, request.user, found.pk):
        return redirect("note", found.pk)
    context = {
        **_preview(found),
        "form": form,
        "others": _same_meeting(request, found),
        "names": peers_of(found.visit.client).named_in(request.POST.get("text", "")),
    }
    return render(request, "records/signed.html", context)


def _onward(request: StaffRequest, done: Note) -> HttpResponse:
    if not done.signed_at:
        return redirect("note", done.pk)
    messages.success(request, _("%s’s note is signed.") % done.visit.client)
    following = notes.unsigned(request.user).of(done.visit.meeting).first()
    return (
        redirect("note", following.pk) if following else redirect("meeting", done.visit.meeting.pk)
    )


def _typed(found: Note) -> dict[str, object]:
    return model_to_dict(found) | dict.fromkeys(
        ("shared", "shared_was"), found.visit.meeting.summary
    )


def _preview(found: Note) -> dict[str, object]:
    return {
        "note": found,
        "sections": documents.note_sections(found),
        "text": documents.note_text(found) if found.signed_at else "",
        "names": [] if found.signed_at else notes.names_to_remove(found),
    }


def _same_meeting(request: StaffRequest, found: Note) -> list[Note]:
    together = notes.notes_of(request.user).of(found.visit.meeting)
    return list(together.exclude(visit__attendance__seconds=None))
