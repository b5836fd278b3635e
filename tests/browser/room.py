from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.client import ACCOUNT

LAPTOP = {"width": 1366, "height": 768}
PROJECTOR = {"width": 1920, "height": 1080}
PHONE = {"width": 360, "height": 740}


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    page.wait_for_load_state()


def sees(page, text):
    expect(page.get_by_text(text).locator("visible=true").first).to_be_visible()
    page.wait_for_load_state()  # a new page's words are there before its scripts have run


def think(page, text, button="Build"):
    page.locator("#thought").fill(text)
    press(page, button)
    expect(page.locator("#thought")).to_have_value("")


def count_clicks(page):
    clicks = []
    page.expose_function("counted", lambda: clicks.append(1))
    page.add_init_script("addEventListener('pointerdown', () => counted(), true)")
    return clicks


def check_page(page):
    """It passes axe, and nothing sticks out sideways."""
    page.wait_for_load_state()  # a live screen is inert until then, and axe would find it empty
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


class Room:
    """A session, usually in play, set up through the API."""

    def __init__(self, school, device, *roles, start=True, **plan):
        self.school, self.device, self.url = school, device, school.server.url
        if not start:
            self.session = school.open_session(**plan)["id"]
            return
        self.session, self.keys = school.start_session(*roles, **plan)
        self.call(
            "PUT",
            "tables/1/pace/",
            opening_seconds=0,
            contest_seconds=0,
            real_dice=plan.get("real_dice", False),
        )

    def call(self, method, path, **body):
        return self.school.call(method, f"sessions/{self.session}/{path}", **body)

    def move(self, by, move, **fields):
        return self.call("POST", "tables/1/moves/", by=by, move=move, **fields)

    def student(self, voice, prepare=None):
        page = self.device()
        page.context.add_cookies(
            [{"name": "aside_seat", "value": self.keys[voice], "url": self.url}]
        )
        if prepare:
            prepare(page)
        page.goto(f"{self.url}/play/#joined")
        return page

    def facilitator(self, query="", size=LAPTOP):
        path = f"/sessions/{self.session}/run/{query}"
        return self.signed_in(self.school, self.device, path, size)

    @staticmethod
    def signed_in(school, device, path, size=LAPTOP):
        page = device(size)
        page.goto(school.server.url + path)
        page.get_by_label("Email").fill(ACCOUNT["email"])
        page.get_by_label("Password").fill(ACCOUNT["password"])
        press(page, "Sign in")
        return page

    def go_to_phase(self, position):
        self.call("POST", "stop/")
        self.call("PUT", "debrief/phase/", position=position)

    def answers(self, position):
        prompt = self.call("GET", "debrief/")["phases"][position]["prompts"][0]
        return [answer["text"] for answer in prompt["answers"]]
