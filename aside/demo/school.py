"""The sample school's people and timetable. Every name is made up."""

from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from aside.demo.lessons import hold
from aside.demo.office import open_office
from aside.demo.therapy import run_term
from people import accounts, groups
from people.models import Staff
from sessions_app import scheduling
from sessions_app.models import Session

ABSENT = 3
EMAIL = "teacher@example.org"
CLASS = (
    "Amara", "Ben", "Chloé", "Dara", "Eli", "Farah", "Gus", "Hana", "Idris", "Jo", "Kofi", "Lena",
    "Mateo", "Nia", "Omar", "Pia", "Quinn", "Rosa", "Sana", "Theo", "Uma", "Vik", "Wren", "Xin",
    "Yusuf", "Zoë", "Arlo", "Bea", "Cal", "Dina", "Esme",
)  # fmt: skip


class School(NamedTuple):
    teacher: Staff
    admin: Staff
    lesson: Session


def build_school(password: str) -> School:
    teacher = accounts.create_first_account(
        accounts.setup_key() or "",
        name="Sample Teacher",
        email=EMAIL,
        password=password,
        organisation="Sample School",
        time_zone="Europe/London",
    )
    names = "\n".join(f"{name} Sample" for name in CLASS)
    group = groups.create_group(teacher, name="Sample class", names=names)
    today = (
        timezone.now().astimezone(teacher.organisation.zone).replace(hour=10, minute=0, second=0)
    )

    def scheduled(scenario: str, days: int) -> Session:
        starts_at = today + timedelta(days=days)
        return scheduling.schedule(
            teacher, group=group.pk, scenario=scenario, starts_at=starts_at, relaxed=True
        )

    hold(teacher, scheduled("the-street", -14), ABSENT)
    lesson = hold(teacher, scheduled("a-seat-at-lunch", -7), ABSENT)
    scheduled("left-on-read", 1)
    run_term(teacher, today.replace(hour=14) - timedelta(days=2))
    return School(teacher, open_office(teacher, password), lesson)
