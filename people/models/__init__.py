from people.models.group import Group, KeepApart, Student
from people.models.organisation import Holiday, Organisation
from people.models.staff import Staff

__all__ = ["Group", "Holiday", "KeepApart", "Organisation", "Staff", "Student"]
