from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import PermissionDenied
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from people.models.organisation import Organisation


class Role(models.TextChoices):
    TEACHER = "teacher", _("Teacher")
    THERAPIST = "therapist", _("Therapist")
    REVIEWER = "reviewer", _("Reviewer")
    ADMIN = "admin", _("Admin")
    LEAD = "lead", _("Safeguarding lead")


class StaffManager(BaseUserManager["Staff"]):
    def get_by_natural_key(self, username: str | None) -> "Staff":
        return self.get(email=(username or "").lower())


class Staff(AbstractBaseUser):
    """An adult who signs in. Students never have accounts."""

    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="staff")
    email = models.EmailField(unique=True)
    new_email = models.EmailField(blank=True)  # waiting for them to confirm it
    name = models.CharField(max_length=100)
    roles = models.JSONField(default=list)
    is_active = models.BooleanField(default=True)
    epoch = models.PositiveIntegerField(default=0)  # raising it ends every sign-in and link
    link_salt = models.CharField(max_length=16, blank=True)  # changing it ends their password links
    wants_link = models.BooleanField(default=False)  # a password link is waiting to be mailed
    wants_reminders = models.BooleanField(default=True)
    feed_key = models.CharField(max_length=64, null=True, blank=True, unique=True)
    totp_secret = models.CharField(max_length=32, blank=True)
    totp_step = models.PositiveBigIntegerField(default=0)  # of the last code, which is now spent
    spare_codes = models.JSONField(default=list, blank=True)  # their digests

    objects: ClassVar[StaffManager] = StaffManager()

    USERNAME_FIELD = "email"

    class Meta:
        ordering = ["name", "id"]
        verbose_name_plural = "staff"

    def __str__(self) -> str:
        return self.name

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        usual: str = super()._get_session_auth_hash(secret)  # type: ignore[misc]
        return f"{usual}{self.epoch or ''}"

    def holds(self, *roles: str) -> bool:
        return any(role in self.roles for role in roles)

    def require(self, *roles: Role) -> None:
        if not self.holds(*roles):
            wanted = gettext(" or ").join(str(role.label).lower() for role in roles)
            message = gettext("That needs the %s role. An admin can give it to you.")
            raise PermissionDenied(message % wanted)

    @property
    def role_names(self) -> list[str]:
        return [str(Role(role).label) for role in self.roles]

    @property
    def facilitates(self) -> bool:
        return self.holds(Role.TEACHER, Role.THERAPIST)

    @property
    def has_caseload(self) -> bool:
        only_therapy = self.holds(Role.THERAPIST) and not self.holds(Role.TEACHER)
        return only_therapy or self.groups.filter(kind="therapy").exists()

    @property
    def has_colleagues(self) -> bool:
        return Staff.objects.filter(organisation=self.organisation_id).exclude(pk=self.pk).exists()

    @property
    def is_invited(self) -> bool:
        """They have yet to choose a password."""
        return not self.has_usable_password()

    @property
    def owes_second_factor(self) -> bool:
        return self.organisation.needs_second_factor and not self.totp_secret


class Identity(models.Model):
    """The account at Google or Microsoft that may sign in as this person."""

    staff = models.ForeignKey(Staff, models.CASCADE, related_name="identities")
    provider = models.CharField(max_length=20)
    subject = models.CharField(max_length=255)

    class Meta:
        verbose_name_plural = "identities"
        constraints = [
            models.UniqueConstraint("provider", "subject", name="one_owner"),
            models.UniqueConstraint("provider", "staff", name="one_identity"),
        ]

    def __str__(self) -> str:
        return self.provider
