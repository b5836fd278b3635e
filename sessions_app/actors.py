"""Who is asking. Every operation takes one of these and checks it."""

from dataclasses import dataclass, field
from uuid import UUID

from people.models import Staff


@dataclass(frozen=True)
class Player:
    """A student's device. It may still be waiting for approval, or have been removed since."""

    session_id: UUID
    participant_id: int
    device_id: int
    key: str = field(default="", compare=False, repr=False)  # the seat key that it showed


@dataclass(frozen=True)
class SharedScreen:
    """The facilitator's device in table mode: it plays one session and can do nothing else."""

    session_id: UUID
    staff_id: int


@dataclass(frozen=True)
class Paired:
    """A second device that runs one session for its facilitator, and opens no records."""

    session_id: UUID
    staff_id: int
    pairing_id: int


@dataclass(frozen=True)
class System:
    """The clock and background tasks."""


SYSTEM = System()

Actor = Staff | Player | SharedScreen | Paired | System


def anonymous(actor: Actor) -> Actor:
    """Whom to record for something that a student may do without being named."""
    return SYSTEM if isinstance(actor, Player | SharedScreen) else actor
