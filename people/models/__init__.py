from people.models.audit import Action, AuditEntry, AuditLink
from people.models.group import Group, KeepApart, Membership, PastMembership, Student
from people.models.notice import Notice
from people.models.organisation import Holiday, Organisation
from people.models.staff import Identity, Role, Staff

__all__ = [
    "Action", "AuditEntry", "AuditLink", "Group", "Holiday", "Identity", "KeepApart",
    "Membership", "Notice", "Organisation", "PastMembership", "Role", "Staff", "Student",
]  # fmt: skip
