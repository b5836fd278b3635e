import re
from urllib.parse import urlsplit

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
    """Opens a browser of its own. A script error fails the test, as does a broken security
    policy, a page without one, or a request for anywhere but the server."""
    contexts, faults, origins = [], [], set()

    def note(request):
        if not request.url.startswith("data:"):
            origins.add(urlsplit(request.url).netloc)

    def check_policy(response):
        policy = response.headers.get("content-security-policy", "")
        is_page = response.ok and "text/html" in response.headers.get("content-type", "")
        strict = "default-src 'self'" in policy and not re.search(r"unsafe|\*|http", policy)
        if is_page and not (strict or "/api/" in response.url):
            faults.append(f"{response.url} has the policy {policy!r}")

    def new(viewport=PHONE, **options):
        contexts.append(chromium.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        contexts[-1].on("request", note)
        page.on("websocket", note)
        page.on("response", check_policy)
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
    assert len(origins) <= 1, origins
    assert all(origin.startswith("127.0.0.") for origin in origins)


@pytest.fixture
def server(chromium, tmp_path, own_database):
    with AsideServer(tmp_path, own_database()) as running:
        yield running
    assert "Traceback" not in running.output.read_text()


@pytest.fixture
def school(server):
    return School(server)


@pytest.fixture
def room(school, device):
    return Room(school, device)
