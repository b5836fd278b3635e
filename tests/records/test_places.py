"""An erasure searches every field that could hold a name."""

from django.apps import apps
from django.db import models

from people.fields import OrderedJSONField
from records.oversight import places

# Text that holds codes, ids or staff's own details, or that is copied from a searched field.
NOT_SEARCHED = {
    "people": "Organisation Holiday Staff Identity AuditEntry NameDecision Student Mail "
    "ProviderState",
    "sessions_app": "LessonCopy Participant Device Pairing Seat Receipt Session.framework "
    "Session.code Concern.key Concern.topic Meeting.stretches Entry.move Entry.seat Entry.events "
    "Entry.fields Entry.request_id",
    "debrief": "Debrief Export Prompt.skill Prompt.moments Prompt.swapped Prompt.hands "
    "Answer.asked Answer.caught Revision.content",
    "records": "Goal Observation PossibleMention Terms.prompt_levels Terms.report_dates "
    "Note.signature Addendum.byline RecordsRequest.left_out RecordsRequest.previewed "
    "RecordsRequest.waits_for Disclosure.digest",
}


def test_every_field_that_could_hold_a_name_is_searched():
    searched = {(each.model, field) for each in places.SOURCES.values() for field in each.fields}
    kinds = (models.CharField, models.TextField, models.JSONField, models.BinaryField)
    missed = [
        f"{model.__name__}.{field.name}"
        for app, excused in NOT_SEARCHED.items()
        for model in apps.get_app_config(app).get_models()
        for field in model._meta.fields
        if isinstance(field, (*kinds, OrderedJSONField))
        and not field.choices
        and (model, field.name) not in searched
        and {model.__name__, f"{model.__name__}.{field.name}"}.isdisjoint(excused.split())
    ]
    assert missed == []
