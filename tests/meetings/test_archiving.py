from datetime import timedelta

import pytest
from django.utils import timezone

from people import groups
from people.refusals import Refused
from records import caseload, discharge
from sessions_app import archive, scheduling, stages
from tests.cast import Lesson


def test_a_used_group_is_archived_and_restored(teacher, later, browser_of):
    lesson = Lesson(teacher).open().start()
    coming = lesson.again(starts_at=timezone.now() + timedelta(weeks=1))
    with pytest.raises(Refused, match="in a session"):
        archive.set_archived(teacher, lesson.group.pk, True)
    stages.end_session(teacher, lesson.id)
    page = browser_of(teacher).get(f"/groups/{lesson.group.pk}/edit/").text
    assert "Its 1 unplayed session will be cancelled." in page
    archive.set_archived(teacher, lesson.group.pk, True)
    assert [each.pk for each in teacher.sessions.all()] == [lesson.id] != [coming.id]
    for way_in in (lesson.again, lesson.continued):
        with pytest.raises(Refused, match="archived"):
            way_in()
    assert browser_of(teacher).get(f"/sessions/{lesson.id}/report/").status_code == 200
    archive.set_archived(teacher, lesson.group.pk, False)
    assert lesson.again().session.stage == "scheduled"
    actions = teacher.organisation.audit.filter(action__in=["group.archive", "group.restore"])
    assert actions.count() == 2


def test_a_client_is_discharged_and_taken_back_on(group, teacher, later, service_log, api):
    ana = group.client("Ana")
    alone = caseload.one_to_one(teacher, ana.pk)
    scheduling.schedule(teacher, **group.plan | {"group": alone.pk})
    group.open().start().end()
    assert discharge.sessions_to_cancel(ana) == 1
    url = f"/api/v1/clients/{ana.pk}/"
    assert api(teacher).patch(url, {"discharged": True}, format="json").json()["discharged_at"]
    alone.refresh_from_db()
    assert (alone.archived_at is not None, alone.sessions.count()) == (True, 0)
    later(weeks=1)
    assert [each.name for each in group.again().open().session.participants.all()] == [
        "Ben",
        "Cy",
        "Dee",
    ]
    assert ("Ana Díaz",) in service_log("client")
    discharge.set_discharged(teacher, ana.pk, False)
    assert {each.archived_at for each in ana.student.groups.all()} == {None}
    assert ana.student.groups.count() == 2
    assert ana.student_id not in group.group.members_at(timezone.now() - timedelta(days=3))


@pytest.mark.parametrize("how", ["remove", "delete"])
def test_consent_and_needs_outlast_a_clients_group(teacher, how):
    made = groups.create_group(teacher, name="Pair", names="Ana Díaz\nBen Typo", kind="therapy")
    ana, ben = caseload.caseload(teacher)
    caseload.update_client(teacher, ana.pk, consent="given", access_needs="Time to answer.")
    if how == "delete":
        groups.delete_group(teacher, made.pk)
    for client in (ana, ben) if how == "remove" else ():
        groups.remove_student(teacher, made.pk, client.student_id)
    assert [client.access_needs for client in caseload.caseload(teacher)] == ["Time to answer."]
