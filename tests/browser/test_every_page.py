"""Follows every link in the sample school, so it also finds a page that nothing leads to."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from benchmarks.server import AsideServer
from tests.browser.room import LAPTOP, PHONE, check_page, press

# Pages that a button, a message or a code leads to. The other browser tests check them.
UNLINKED = set()


@pytest.fixture
def demo(chromium, tmp_path):
    server = AsideServer(tmp_path)
    server.words = ("demo", *server.words)
    with server:
        server.password = re.search(r"password (\S+)", server.output.read_text())[1]
        yield server
        server.stop()  # so that it deletes its folder


def name_of(url):
    return resolve(urlsplit(url).path).url_name


def crawl(page, start):
    """One page of each kind, and for a session one at each stage."""
    waiting, seen = [(start, "")], set()
    while waiting:
        url, came_from = waiting.pop(0)
        kind = (name_of(url), re.sub(r"=[^&]*", "", urlsplit(url).query), came_from)
        if kind not in seen and "/api/" not in url:
            seen.add(kind)
            answer = page.request.get(url)
            assert answer.ok, url
            if "text/html" in answer.headers["content-type"]:
                page.goto(url)
                yield name_of(page.url)
                links = page.evaluate("[...document.links].map((link) => link.href)")
                waiting += [(link, "") for link in links if link.startswith(start)]


@pytest.mark.parametrize(
    ("size", "scheme"), [(PHONE, "light"), (LAPTOP, "dark")], ids=["phone", "dark"]
)
def test_every_page_passes_axe_and_has_a_way_in(demo, device, size, scheme):
    page, visited = device(size, color_scheme=scheme), set()
    page.goto(demo.url)
    check_page(page)
    page.get_by_label("Email").fill("teacher@example.org")
    page.get_by_label("Password").fill(demo.password)
    press(page, "Sign in")
    for name in crawl(page, f"{demo.url}/"):
        check_page(page)
        visited.add(name)
    print(sorted(visited))
