import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from sessions_app.content import library
from tests.forms import main_form


@pytest.fixture
def client(teacher, browser_of):
    return browser_of(teacher)


def test_every_scenario_has_a_preview_with_no_marks_left_in_it(client, teacher):
    teacher.organisation.original_edition = True
    teacher.organisation.save()
    for scenario in library.built_in().values():
        page = client.get(f"/library/{scenario.id}/")
        assert page.status_code == 200
        assert "[he" not in page.text


@pytest.mark.parametrize("source", ["left-on-read", "the-family"])
def test_a_copy_goes_through_the_editor_unchanged(client, teacher, source):
    url = client.post(f"/library/{source}/copy/").url
    before = library.browse(teacher)[0]
    assert client.post(url, main_form(client.get(url).text).fields).status_code == 302
    assert library.browse(teacher)[0] == before


def test_a_scene_can_be_removed_and_a_refusal_keeps_what_was_typed(client, teacher):
    url = client.post("/library/left-on-read/copy/").url
    fields = main_form(client.get(url).text).fields | {"scenes-0-DELETE": "on"}
    page = client.post(url, fields | {"youngest": 30, "scenes-4-text": "A new ending."}).text
    assert "younger age first" in page
    assert "A new ending." in page
    client.post(url, fields)
    assert len(library.browse(teacher)[0].scenes) == 3


def test_an_exported_file_imports_and_any_other_gets_a_sentence(client):
    def upload(content):
        return client.post("/library/import/", {"file": SimpleUploadedFile("a.json", content)})

    exported = client.get("/library/the-club/export/").content
    assert "Riverside" in client.get(upload(exported).url).text
    assert "isn’t a scenario file" in upload(b"%PDF").text
    assert "256 KB" in upload(b" " * 300_000).text
