"""The sample school's office: a reviewer who is also an admin, and what is waiting for them."""

from datetime import timedelta

from django.utils import timezone

from debrief.review import deciding, submitting
from people import passwords, staffing
from people.models import Role, Staff
from records.files import Made
from records.models import RecordsRequest
from records.oversight import releasing, requesting
from sessions_app.models import Stage

EMAIL = "admin@example.org"


def open_office(teacher: Staff, password: str) -> Staff:
    roles = [Role.REVIEWER, Role.ADMIN]
    admin = staffing.invite(teacher, name="Sample Admin", email=EMAIL, roles=roles).staff
    passwords.choose(admin, password)
    *_rest, earlier, earliest = (
        submitting.submit(teacher, session.pk)
        for session in teacher.sessions.filter(stage=Stage.ENDED)[:4]
    )
    deciding.decide(admin, earliest.pk, approve=True)
    deciding.decide(admin, earlier.pk, approve=False, comment="Sample: please check the log.")
    return admin


def release_packet(admin: Staff, name: str) -> Made:
    due_on, parent = timezone.localdate() + timedelta(days=30), "Sample Parent"
    request = requesting.open_request(
        admin, RecordsRequest.Kind.COPY, name=name, requester=parent, due_on=due_on
    )
    releasing.preview(admin, request.pk)
    releasing.release(admin, request.pk, recipient=parent)
    return releasing.packet_file(admin, request.pk, "pdf")
