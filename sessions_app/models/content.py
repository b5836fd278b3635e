import hashlib
import uuid
from functools import lru_cache
from typing import Self

import msgspec
from django.db import models

from people.fields import OrderedJSONField
from people.models import Staff
from sessions_app.content.lesson import Lesson
from sessions_app.content.scenario import Scenario


class OwnScenarioQuerySet(models.QuerySet["OwnScenario"]):
    def visible_to(self, actor: Staff) -> Self:
        return self.filter(owner=actor)


class OwnScenario(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(Staff, models.CASCADE, related_name="scenarios")
    data = OrderedJSONField()
    changed_at = models.DateTimeField(auto_now=True)

    objects = OwnScenarioQuerySet.as_manager()

    class Meta:
        ordering = ["-changed_at"]

    def __str__(self) -> str:
        return self.scenario.title

    @property
    def scenario(self) -> Scenario:
        scenario: Scenario = msgspec.convert(self.data | {"id": str(self.pk)}, Scenario)
        return scenario


class LessonCopy(models.Model):
    """What a session was scheduled with, so that editing the library never changes a game.

    Rows are named by their content, so they never change and sessions can share them.
    """

    digest = models.CharField(primary_key=True, max_length=64)
    text = models.TextField()

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        text = msgspec.json.encode(lesson)
        digest = hashlib.sha256(text).hexdigest()
        return cls.objects.get_or_create(digest=digest, defaults={"text": text.decode()})[0]


@lru_cache(maxsize=256)
def lesson_named(digest: str) -> Lesson:
    return msgspec.json.decode(LessonCopy.objects.get(pk=digest).text, type=Lesson)
