from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from people.models.organisation import Organisation


class StaffManager(BaseUserManager["Staff"]):
    def get_by_natural_key(self, username: str | None) -> "Staff":
        return self.get(email=(username or "").lower())


class Staff(AbstractBaseUser):
    """An adult who signs in. Students never have accounts."""

    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="staff")
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100)
    is_active = models.BooleanField(default=True)
    wants_reminders = models.BooleanField(default=True)
    feed_key = models.CharField(max_length=64, null=True, blank=True, unique=True)

    objects: ClassVar[StaffManager] = StaffManager()

    USERNAME_FIELD = "email"

    class Meta:
        verbose_name_plural = "staff"

    def __str__(self) -> str:
        return self.name

    @property
    def has_caseload(self) -> bool:
        return self.groups.filter(kind="therapy").exists()
