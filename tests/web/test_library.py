import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from sessions_app.content import authoring, library
from web.forms.library import Editor


def as_submitted(editor):
    """What a browser would send for the editor as it stands."""
    forms = [editor.outline]
    for formset in editor.parts.values():
        forms += [formset.management_form, *formset]
    return {field.html_name: field.value() or "" for form in forms for field in form}


@pytest.fixture
def client(teacher, browser_of):
    return browser_of(teacher)


def test_every_scenario_has_a_preview_with_no_marks_left_in_it(client):
    for scenario in library.built_in().values():
        page = client.get(f"/library/{scenario.id}/")
        assert page.status_code == (200 if scenario.edition == "school" else 404)
        assert "[he" not in page.text


@pytest.mark.parametrize("source", ["left-on-read", "the-family"])
def test_a_copy_goes_through_the_editor_unchanged(client, teacher, source):
    url = client.post(f"/library/{source}/copy/").url
    before = library.browse(teacher)[0]
    assert (
        client.post(url, as_submitted(Editor(None, authoring.portable(before)))).status_code == 302
    )
    assert library.browse(teacher)[0] == before


def test_emptying_a_scene_removes_it_and_a_refusal_keeps_what_was_typed(client, teacher):
    url = client.post("/library/left-on-read/copy/").url
    fields = as_submitted(Editor(None, authoring.portable(library.browse(teacher)[0])))
    fields |= {f"scenes-0-{name}": "" for name in ("text", "consequences", "thoughts")}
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
