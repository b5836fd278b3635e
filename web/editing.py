"""The editor page that scenarios and frameworks share. No refusal loses what was typed in it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from people.models import Staff
from sessions_app.content.authoring import copy_title, portable
from sessions_app.content.revisions import revision_of
from web.forms.parts import Data
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


class Content(NamedTuple):
    editor: Callable[..., Any]
    template: str
    route: str  # of its page in the library
    get_own: Callable[[Staff, str], Any]
    write: Callable[[Staff, Data], Any]
    edit: Callable[[Staff, str, Data, str], Any]


def edit_page(request: StaffRequest, kind: Content, content_id: str, **more: Any) -> HttpResponse:
    try:
        stored = kind.get_own(request.user, content_id)
    except Http404:
        if "revision" not in request.POST:
            raise
        stored = None  # deleted while the editor was open, so only a copy can be saved
    latest = revision_of(stored) if stored else ""
    editor = kind.editor(posted(request), portable(stored) | {"revision": latest} if stored else {})

    def save(revision: str, **outline: Any) -> Any:
        data = editor.content(**outline)
        if "as_copy" not in request.POST:
            seen = request.POST.get("replacing", revision)
            return stored and kind.edit(request.user, content_id, data, seen)
        same_title = stored and stored.title == data["title"]
        return kind.write(
            request.user, data | {"title": copy_title(stored.title)} if same_title else data
        )

    if not editor.faulty and (saved := submit(editor.outline, save)):
        return redirect(kind.route, saved.id)
    context = {
        "editor": editor,
        "newer": latest if editor.outline["revision"].value() != latest else None,
        "gone": stored is None,
        "stored_at": reverse(kind.route, args=[content_id]),
    }
    return render(request, kind.template, context | more, status=200 if stored else 404)
