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
from records import documents, drafting, files, notes
from records.models import Note
from sessions_app.access import get_session
from web.forms.names import answers_in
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
        notes.decide_names(actor, note_id, answers_in(request.POST))
        return notes.sign(actor, note_id)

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
    notes.decide_names(request.user, note_id, answers_in(request.POST))
    preview = render_to_string("records/preview.html", _preview(saved), request)
    return JsonResponse({"revision": saved.revision, "preview": preview})


def download(request: StaffRequest, note_id: UUID, extension: str) -> HttpResponse:
    return attachment(*files.note_file(request.user, note_id, extension))


def _signed(request: StaffRequest, found: Note) -> HttpResponse:
    form = AddendumForm(posted(request))
    add = partial(notes.add_addendum, answers=answers_in(request.POST))
    if submit(form, add, request.user, found.pk):
        return redirect("note", found.pk)
    context = {
        **_preview(found),
        "form": form,
        "others": _same_meeting(request, found),
        "names": notes.names_in_addendum(found, request.POST["text"])
        if "text" in request.POST
        else [],
    }
    return render(request, "records/signed.html", context)


def _onward(request: StaffRequest, done: Note) -> HttpResponse:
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
    draft = None if found.signed_at else drafting.draft_of(found)
    return {
        "note": found,
        "sections": documents.note_sections(found, draft),
        "text": documents.note_text(found) if found.signed_at else "",
        "names": [*draft.mask.questions.values()] if draft else [],
    }


def _same_meeting(request: StaffRequest, found: Note) -> list[Note]:
    together = notes.notes_of(request.user).of(found.visit.meeting)
    return list(together.exclude(visit__attendance__seconds=None))
