from backups import files
from benchmarks.client import ACCOUNT
from tests.browser.room import Room, press, sees
from tests.browser.test_admin import follow, look


def test_someone_with_no_terminal_makes_a_backup_and_takes_it_away(school, device):
    page = Room.signed_in(school, device, "/settings/")
    follow(page, "Backups")
    press(page, "Make one now")
    page.get_by_role("link", name="Download it").wait_for(timeout=120_000)
    look(page)
    follow(page, "Download it")
    look(page)
    page.get_by_label("Password").first.fill(ACCOUNT["password"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert files.is_sound(download.value.path())
    follow(page, "Backups")
    follow(page, "Choose a folder")
    page.get_by_label("Folder").fill(str(school.server.data))
    page.get_by_label("Password").first.fill(ACCOUNT["password"])
    press(page, "Copy backups there")
    sees(page, "Aside can’t use that folder")
    look(page)
