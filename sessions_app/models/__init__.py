from sessions_app.models.concern import Concern, ConcernStep
from sessions_app.models.content import LessonCopy, OwnScenario
from sessions_app.models.participant import Device, Pairing, Participant, Seat
from sessions_app.models.receipt import Receipt
from sessions_app.models.session import LIVE, Cancellation, Mode, Pulse, Session, Stage, Timing
from sessions_app.models.table import Entry, Table

__all__ = [
    "LIVE", "Cancellation", "Concern", "ConcernStep", "Device", "Entry", "LessonCopy", "Mode",
    "OwnScenario", "Pairing", "Participant", "Pulse", "Receipt", "Seat", "Session", "Stage",
    "Table", "Timing",
]  # fmt: skip
