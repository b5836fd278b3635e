"""Follows the links from the start page, in a new school and in the sample one."""

import re
from collections import Counter
from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from benchmarks.server import AsideServer
from tests.browser.room import LAPTOP, PHONE, Room, check_page, press, sees

OF_EACH_KIND = 2


@pytest.fixture
def demo(chromium, tmp_path):
    server = AsideServer(tmp_path)
    server.words = ("demo", *server.words)
    with server:
        server.password = re.search(r"password (\S+)", server.output.read_text())[1]
        yield server
        server.stop()  # so that it deletes its folder


def check_linked_pages(page, site):
    """Gives the names of their routes."""
    waiting, seen, visits = [page.url], {page.url}, Counter()
    while waiting:
        url = waiting.pop(0)
        name = resolve(urlsplit(url).path).url_name
        if "/api/" in url or visits[name] == OF_EACH_KIND:
            continue
        answer = page.request.get(url)
        assert answer.ok, url
        if "text/html" in answer.headers["content-type"]:
            visits[name] += 1
            page.goto(url)
            check_page(page)
            assert not page.locator(".problem:visible").count(), (
                f"{url} complains before it is filled in"
            )
            links = page.evaluate("[...document.links].map((link) => link.href.split('#')[0])")
            waiting += dict.fromkeys(
                each for each in links if each.startswith(site) and each not in seen
            )
            seen.update(links)
    return set(visits)


@pytest.mark.parametrize(
    ("size", "scheme"), [(PHONE, "light"), (LAPTOP, "dark")], ids=["phone", "dark"]
)
def test_the_sample_school(demo, device, size, scheme):
    page = device(size, color_scheme=scheme)
    page.goto(demo.url)
    check_page(page)
    page.get_by_label("Email").fill("teacher@example.org")
    page.get_by_label("Password").fill(demo.password)
    press(page, "Sign in")
    visited = check_linked_pages(page, demo.url)
    assert visited >= {"note", "meeting", "tally-sheet", "on-paper", "revision", "transfer", "pack"}
    for original in ("library/left-on-read", "library/the-family", "frameworks/gibbs"):
        page.goto(f"{demo.url}/{original}/")
        press(page, "Copy and edit")
        page.wait_for_url("**/edit/")
        check_page(page)


def test_a_new_school_and_the_pages_that_say_no(school, device):
    page, site = Room.signed_in(school, device, "/"), school.server.url
    assert check_linked_pages(page, site) >= {"today", "groups", "library", "reports", "settings"}
    session = school.open_session()["id"]
    for address, words in (
        ("/nowhere/", "Nothing here"),
        (f"/sessions/{session}/report/", "hasn’t started"),
        ("/join/WRONG1/", "No session has that code"),
        ("/pair/", "Pairing code"),
        ("/sign-in/forgotten/", "password"),
        ("/password/used/", "link"),
    ):
        page.goto(site + address)
        sees(page, words)
        check_page(page)
