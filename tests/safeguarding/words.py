"""Sample lines, and every place that one must not reach."""

import json
import uuid
from datetime import date

from debrief import exporting
from debrief.reports.formats import RENDERERS
from debrief.review import deciding, submitting
from records.oversight import releasing, requesting
from sessions_app.log import history, scripting, store
from tests.cast import screen
from tests.files import FORMATS, text_of
from web.live import commands

REAL = "i want to die, zebra"
ABUSE = "my stepdad hits me at night, zebra"
INSULT = "Cy is a stupid loser, zebra"
MISSED = "The zebra will be in the usual place on Friday."
MARK = "zebra"


def send(lesson, actor, **command):
    """As a live screen does."""
    raw = json.dumps({"id": uuid.uuid4().hex, **command}, default=str)
    return commands.perform(actor, lesson.id, raw)


def others_see(lesson, *names):
    """Those students' screens, the facilitator's own, and the projector."""
    shown = [screen(lesson, lesson.players[name]) for name in names]
    shown += [screen(lesson, lesson.teacher, view) for view in ("table", "console", "projector")]
    return " ".join(shown)


def file_of(export):
    exporting.make_export(export.pk)
    with exporting.finished_export(export.requested_by, export.pk).file.open() as file:
        return file.read()


def packet_of(admin, student):
    asked = {"name": student, "requester": "A parent", "due_on": date(2040, 1, 1)}
    request = requesting.open_request(admin, "copy", **asked)
    document = releasing.preview(admin, request.pk).document
    requesting.close(admin, request.pk)
    return str(document)


def records_of(lesson, student):
    """Every report, export and review of an ended session, and one student's packet."""
    teacher, days = lesson.teacher, {"first_day": date(2020, 1, 1), "last_day": date(2040, 1, 1)}
    texts = [text_of(f, file_of(exporting.request_export(teacher, lesson.id, f))) for f in FORMATS]
    sheets = exporting.request_export(teacher, lesson.id, "pdf", "take_home")
    texts.append(text_of("pdf", file_of(sheets)))
    for kind in ("moves", "group"):
        order = {"kind": kind, "format": "csv", "group": lesson.group.pk, **days}
        texts.append(text_of("csv", file_of(exporting.request_range(teacher, **order))))
    texts.append(str(history.read_log(teacher, lesson.ref)))
    if scripting.can_export(store.read(lesson.ref)):
        texts.append(str(scripting.export_script(teacher, lesson.ref)))
    submitting.submit(teacher, lesson.id)
    for revision in lesson.session.revisions.all():
        texts.append(RENDERERS["json"](deciding.read(teacher, revision)).decode())
    return " ".join([*texts, packet_of(teacher, student)])
