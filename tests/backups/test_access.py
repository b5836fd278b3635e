from pathlib import Path

import pytest
from django.conf import settings as configuration
from django.contrib.staticfiles import finders
from django.core.exceptions import PermissionDenied

from backups import administration, files, keeper, schedule, state
from people import groups, notices, passwords, staffing
from people.models import Action, AuditEntry, Role
from people.refusals import Invalid, Refused
from records.oversight import departures
from tests.cast import PASSWORD, make_staff
from tests.records.test_erasure import erase

DAY = 86_400


def content(response):
    return b"".join(response.streaming_content)


def test_the_keeper_downloads_with_their_password_and_everyone_is_told(
    teacher, therapist, api, browser_of
):
    page, program = browser_of(teacher), api(teacher)
    assert "no backup yet" in page.post("/backups/download/", {"password": PASSWORD}).text
    assert program.post("/api/v1/backups/").json()["pending"]
    schedule.tend_now()
    assert not program.get("/api/v1/backups/").json()["pending"]
    assert "isn’t your password" in page.post("/backups/download/", {"password": "no"}).text
    assert program.post("/api/v1/backups/download/", {"password": "no"}).status_code == 400
    assert not notices.recent(therapist)
    for client, address in ((page, "/backups/download/"), (program, "/api/v1/backups/download/")):
        response = client.post(address, {"password": PASSWORD})
        assert content(response) == files.latest().path.read_bytes()
    assert AuditEntry.objects.filter(action=Action.BACKUP_DOWNLOAD, staff=teacher).count() == 2
    assert "downloaded a backup" in browser_of(therapist).get("/").text


def test_a_backup_from_before_an_erasure_is_not_handed_out(teacher):
    groups.create_group(teacher, name="Sample", names="Quillon Zephyrine\nBen Sample")
    schedule.tend_now()
    assert b"Zephyrine" in files.latest().path.read_bytes()
    erase(teacher, "Quillon Zephyrine")
    with pytest.raises(Refused, match="erased since"):
        administration.download(teacher, password=PASSWORD)
    administration.ask_for_one(teacher)
    schedule.tend_now()
    with administration.download(teacher, password=PASSWORD)[1] as file:
        assert b"Zephyrine" not in file.read()


def test_another_admin_cant_become_the_keeper_or_see_a_path(teacher, admin, drive, browser_of):
    administration.choose_second_folder(teacher, folder=str(drive), password=PASSWORD)
    assert str(drive) in browser_of(teacher).get("/backups/").text
    assert str(drive) not in browser_of(admin).get("/backups/").text
    assert str(drive) not in repr(administration.status(admin))
    staffing.set_roles(admin, teacher.pk, roles=[Role.TEACHER])
    assert keeper.keeper() is None
    departures.set_active(admin, teacher.pk, False)
    with pytest.raises(PermissionDenied):
        administration.download(admin, password=PASSWORD)
    keeper.appoint(admin)
    assert keeper.keeper() == admin


def test_with_two_organisations_only_the_operator_can_name_a_keeper(teacher):
    stranger = make_staff("stranger")
    assert keeper.keeper() is None
    keeper.appoint(stranger)
    schedule.tend_now()
    administration.download(stranger, password=PASSWORD)[1].close()
    assert administration.status(teacher).keeper is None
    assert teacher.organisation.audit.get(action=Action.BACKUP_DOWNLOAD).staff is None


def test_a_second_folder_cant_be_just_anywhere(teacher, drive, tmp_path, settings):
    static = [Path(finders.find("icon.svg")).parent, Path(finders.find("drf_spectacular_sidecar"))]
    for name in (".ssh", "public_html"):
        (drive / name).mkdir()
    (drive / "a file").touch()
    (drive / "way out").symlink_to(tmp_path)
    (drive / "loop").symlink_to(drive / "loop")
    settings.BACKUP_PLACES += [*static, configuration.DATA_FOLDER]
    inside = (".ssh", "public_html", "a file", "way out", "loop", "missing", "../..", "é" * 140)
    for typed in (*(drive / name for name in inside), *static, settings.DATA_FOLDER, "usb", "/\0"):
        with pytest.raises(Invalid) as refusal:
            administration.choose_second_folder(teacher, folder=str(typed), password=PASSWORD)
        assert refusal.value.field == "folder", typed
    assert state.read().second_folder == ""
    assert not AuditEntry.objects.filter(action=Action.BACKUP_FOLDER)


def test_the_folder_is_chosen_and_given_up_by_page_and_api(
    teacher, therapist, drive, api, browser_of
):
    page, address = browser_of(teacher), "/api/v1/backups/second-folder/"
    refused = page.post("/backups/folder/", {"folder": str(drive), "password": "no"})
    assert (str(drive) in refused.text, list(drive.iterdir())) == (True, [])
    page.post("/backups/folder/", {"folder": f' "{drive}" ', "password": PASSWORD})
    chosen = api(teacher).put(address, {"folder": str(drive), "password": PASSWORD}).json()
    assert list(drive.iterdir()) == [Path(chosen["second_folder"])]
    assert "second folder" in str(notices.recent(therapist)[0])
    assert api(teacher).delete(address).status_code == 204
    assert "Choose a folder" in page.post("/backups/folder/stop/", follow=True).text
    assert AuditEntry.objects.filter(action=Action.BACKUP_FOLDER_OFF).count() == 1


def test_admins_are_warned_where_they_start_when_one_is_overdue(
    wait, teacher, admin, therapist, browser_of
):
    def warned(sentence):
        starts = (browser_of(each).get("/", follow=True) for each in (teacher, admin, therapist))
        return [sentence in page.text for page in starts]

    groups.create_group(teacher, name="Sample", names="Ben Sample")
    assert warned("See the backups") == [False] * 3
    wait(3 * DAY)
    assert warned("There is no backup yet") == [True, True, False]
    schedule.tend_now()
    assert warned("See the backups") == [False] * 3
    wait(3 * DAY)
    assert warned("no backup for 3 days") == [True, True, False]


def test_an_admin_cant_reach_other_organisations_by_resetting_the_keepers_password(
    teacher, admin, therapist, stranger
):
    keeper.appoint(teacher)
    staffing.new_link(admin, therapist.pk, reason="She has forgotten hers.")
    assert keeper.keeper() == teacher
    link = staffing.new_link(admin, teacher.pk, reason="So has she.").link
    taken = passwords.use_link(link.split("/")[-2], password="another long phrase")
    with pytest.raises(PermissionDenied):
        administration.download(taken, password="another long phrase")


def test_a_clock_that_was_once_ahead_doesnt_hide_a_later_erasure(teacher, wait):
    groups.create_group(teacher, name="Sample", names="Quillon Zephyrine\nOda Vexley\nBen Sample")
    wait(365 * DAY)
    erase(teacher, "Oda Vexley")
    wait(-365 * DAY)
    schedule.tend_now()
    assert not schedule.predates_erasure(files.latest())
    erase(teacher, "Quillon Zephyrine")
    with pytest.raises(Refused, match="erased since"):
        administration.download(teacher, password=PASSWORD)
