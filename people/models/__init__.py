from people.models.group import Group, Student
from people.models.organisation import Organisation
from people.models.staff import Staff

__all__ = ["Group", "Organisation", "Staff", "Student"]
