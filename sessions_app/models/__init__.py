from sessions_app.models.concern import Concern, ConcernStep
from sessions_app.models.content import LessonCopy, OwnScenario
from sessions_app.models.meeting import Attendance, Meeting
from sessions_app.models.participant import Device, Pairing, Participant, Seat
from sessions_app.models.receipt import Receipt
from sessions_app.models.session import (
    LIVE,
    UNDER_WAY,
    Cancellation,
    Mode,
    Pulse,
    Session,
    Stage,
    Timing,
)
from sessions_app.models.table import Entry, Table

__all__ = [
    "LIVE", "UNDER_WAY", "Attendance", "Cancellation", "Concern", "ConcernStep", "Device", "Entry",
    "LessonCopy", "Meeting", "Mode", "OwnScenario", "Pairing", "Participant", "Pulse", "Receipt",
    "Seat", "Session", "Stage", "Table", "Timing",
]  # fmt: skip
