import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.client import School
from benchmarks.server import AsideServer
from tests.browser.room import PHONE, Room

expect.set_options(timeout=15_000)


# One per module, because Django refuses queries while Playwright's event loop is up.
@pytest.fixture(scope="module")
def chromium(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def device(chromium):
    """Opens a browser of its own. Any script error or broken security policy fails the test."""
    contexts, faults = [], []

    def new(viewport=PHONE, **options):
        contexts.append(chromium.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        return page

    yield new
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def server(chromium, tmp_path):
    with AsideServer(tmp_path) as running:
        yield running
    assert "Traceback" not in running.output.read_text()


@pytest.fixture
def school(server):
    return School(server)


@pytest.fixture
def room(school, device):
    return Room(school, device)
