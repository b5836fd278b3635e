"""Keeps how each sign-in provider last did, and leaves a silent one alone for a while."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from people.models import ProviderState
from people.services.problems import Problem

FIRST_REST, LONGEST_REST = timedelta(seconds=5), timedelta(minutes=1)


def is_resting(provider: str) -> bool:
    state = ProviderState.objects.filter(provider=provider, silences__gt=0).first()
    if state is None or state.failed_at is None:
        return False
    rest: timedelta = min(FIRST_REST * 2 ** min(state.silences - 1, 10), LONGEST_REST)
    return state.failed_at <= timezone.now() < state.failed_at + rest


def worked(provider: str) -> None:
    _note(provider, worked_at=timezone.now(), silences=0)


def failed(provider: str, problem: Problem) -> None:
    problem.log(provider)
    silences = F("silences") + 1 if problem.name == "unreachable" else 0
    facts = {"problem": problem.name, "code": problem.code, "silences": silences}
    _note(provider, failed_at=timezone.now(), **facts)


def _note(provider: str, **facts: object) -> None:
    ProviderState.objects.get_or_create(provider=provider)
    ProviderState.objects.filter(provider=provider).update(**facts)
