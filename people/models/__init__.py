from people.models.audit import Action, AuditEntry, AuditLink
from people.models.group import Group, KeepApart, Membership, PastMembership, Student
from people.models.name_decision import NameDecision
from people.models.notice import Notice
from people.models.organisation import Holiday, Organisation
from people.models.services import Mail, ProviderState
from people.models.staff import Identity, Role, Staff

__all__ = [
    "Action", "AuditEntry", "AuditLink", "Group", "Holiday", "Identity", "KeepApart",
    "Mail", "Membership", "NameDecision", "Notice", "Organisation", "PastMembership",
    "ProviderState", "Role", "Staff", "Student",
]  # fmt: skip
