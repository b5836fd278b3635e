import uuid

import msgspec
from django.db import models

from debrief.frameworks.shapes import Framework
from people.fields import OrderedJSONField
from people.models import Staff


class OwnFramework(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(Staff, models.CASCADE, related_name="frameworks")
    data = OrderedJSONField()
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-changed_at"]

    def __str__(self) -> str:
        return self.framework.title

    @property
    def framework(self) -> Framework:
        return msgspec.convert(self.data | {"id": str(self.pk)}, Framework)
