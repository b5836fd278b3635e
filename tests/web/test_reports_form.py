import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from debrief import exporting
from debrief.reports.filenames import NAME_LIMIT, file_name
from people.models import Group
from sessions_app import stages
from tests.cast import Lesson
from tests.forms import FormReader


@pytest.fixture
def lessons(teacher):
    held = [Lesson(teacher).open().start() for _group in range(2)]
    for lesson, name in zip(held, ("7A", "Ana’s 8B"), strict=True):
        stages.end_session(teacher, lesson.id)
        Group.objects.filter(pk=lesson.group.pk).update(name=name)
    return held


@pytest.mark.parametrize("kind", ["group", "bundle", "moves"])
def test_after_a_download_the_form_is_as_it_was_and_the_file_names_its_group(
    lessons, teacher, browser_of, kind
):
    client, last = browser_of(teacher), f"{timezone.now().year + 1}-06-30"
    chosen = {"group": str(lessons[1].group.pk), "first_day": "2020-09-01", "last_day": last}
    chosen |= {"format": "xlsx", "remove_names": "on"}
    page = client.post("/reports/", chosen | {"kind": kind}, follow=True).text
    assert FormReader(page).fields.items() >= chosen.items()
    assert "Ana’s 8B</bdi> · " in page
    export = teacher.exports.get()
    assert export.filename.startswith("names-8b-")
    assert f"2020-09-01-{last}." in export.filename
    retried = FormReader(client.post(f"/exports/{export.pk}/retry/", follow=True).text).fields
    assert retried.items() >= (chosen | {"format": export.format}).items()


def test_all_groups_stays_chosen(lessons, teacher, browser_of):
    client = browser_of(teacher)
    chosen = FormReader(client.get("/reports/").text).fields | {"group": "", "format": "csv"}
    assert (
        FormReader(client.post("/reports/", chosen | {"kind": "bundle"}, follow=True).text).fields[
            "group"
        ]
        == ""
    )
    assert teacher.exports.get().filename.startswith("all-groups-")


def test_a_sessions_file_names_its_group_even_without_names(lessons, teacher):
    export = exporting.request_export(teacher, lessons[1].id, "pdf", named=False)
    assert export.filename.endswith("-names-8b-report.pdf")


@given(st.text(max_size=200))
def test_a_long_name_keeps_its_dates_and_the_end_of_its_group(name):
    made = file_name("zip", f"{name} Period 3", "Every move", "2027-01-01", "2027-06-30")
    assert made.endswith("period-3-every-move-2027-01-01-2027-06-30.zip")
    assert len(made.encode()) <= NAME_LIMIT + len(".zip")
