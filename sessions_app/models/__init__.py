from sessions_app.models.content import LessonCopy, OwnScenario
from sessions_app.models.participant import Device, Participant, Seat
from sessions_app.models.session import Session, Stage
from sessions_app.models.table import Entry, Table

__all__ = [
    "Device", "Entry", "LessonCopy", "OwnScenario", "Participant", "Seat", "Session", "Stage",
    "Table",
]  # fmt: skip
