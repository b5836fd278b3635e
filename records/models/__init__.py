from records.models.client import Client
from records.models.follow_up import FollowUp
from records.models.goal import Goal, Measure, Observation, Terms
from records.models.note import Addendum, Note
from records.models.visit import Sitting, Visit

__all__ = [
    "Addendum", "Client", "FollowUp", "Goal", "Measure", "Note", "Observation", "Sitting", "Terms",
    "Visit",
]  # fmt: skip
