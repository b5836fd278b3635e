"""Which sections someone is offered. One who works alone sees nothing of review or admin."""

from django.utils.translation import gettext as _

from people.models import Role, Staff


def menu_for(staff: Staff) -> dict[str, str]:
    found = {}
    if staff.facilitates:
        found = {"today": _("Today"), "calendar": _("Calendar"), "groups": _("Groups")}
        found |= {"caseload": _("Caseload")} if staff.has_caseload else {}
        found |= {"library": _("Library"), "reports": _("Reports")}
    if found or staff.holds(Role.LEAD):  # always, or its appearing would say that there is one
        found |= {"concerns": _("Concerns")}
    if staff.holds(Role.REVIEWER, Role.ADMIN) and (not staff.facilitates or staff.has_colleagues):
        found |= {"queue": _("Review")} if staff.holds(Role.REVIEWER) else {}
        found |= {"overview": _("Admin") if staff.holds(Role.ADMIN) else _("Overview")}
    return found | {"settings": _("Settings")}
