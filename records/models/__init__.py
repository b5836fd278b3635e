from records.models.client import Client
from records.models.follow_up import FollowUp
from records.models.goal import Goal, Measure, Observation, Terms
from records.models.mention import PossibleMention
from records.models.note import Addendum, Note
from records.models.request import Disclosure, Match, RecordsRequest
from records.models.retention import Retention, Scrub
from records.models.visit import Visit

__all__ = [
    "Addendum", "Client", "Disclosure", "FollowUp", "Goal", "Match", "Measure", "Note",
    "Observation", "PossibleMention", "RecordsRequest", "Retention", "Scrub", "Terms", "Visit",
]  # fmt: skip
