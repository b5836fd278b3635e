"""Opens every staff page, far from UTC, and sends each of its forms back as it was shown."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from urllib.parse import urljoin, urlsplit

import pytest
from django.apps import apps
from django.urls import resolve
from lxml import html

from benchmarks.routes import routes
from debrief.frameworks import authoring as frameworks
from people import groups
from people.models import Role
from records import caseload, follow_ups, goals
from records.oversight import retention
from records.safeguarding import policy
from sessions_app import series, stages
from sessions_app.content import authoring
from tests.cast import Lesson, Suspects, Therapy, make_colleague
from tests.forms import forms_of, main_form
from tests.routes import filler

# Any other form that changes something when it is sent as it stands fails the test.
ACTIONS = {
    "schedule": "makes a session from its defaults",
    "continue": "makes a session from the last one's",
    "copy-lesson": "makes a session for another group",
    "concern": "closes it, with any note",
    "new-follow-up": "flags the student whose page led there",
    "packet": "releases it to whoever asked",
    "reports": "makes a download",
    "submit-report": "sends it for review, with any note",
}
# The edit forms that the sample school must reach, so that the test cannot pass by finding none.
EDITS = {
    "change-name", "choose-framework", "client", "edit-framework", "edit-goal", "edit-group",
    "edit-scenario", "follow-ups", "person", "reschedule", "retention", "safeguarding", "save-note",
    "set-rules", "settings", "meeting", "student",
}  # fmt: skip
# Routes with no page for a signed-in member of staff, or none with anything stored to edit.
NO_PAGE = {
    "choose-password", "erase", "feed", "link", "paired", "paired-concern", "paired-concerns",
    "paired-signal", "play", "session-notes", "setup", "sign-in-code", "spare-codes", "sso",
    "sso-back", "token", "unlock",
}  # fmt: skip
BOOKKEEPING = {"people.AuditEntry", "people.AuditLink", "sessions.Session"}
OF_EACH_ROUTE = 3
TWO_LINES = "Time to answer.\nTyping, in place of “speech” & <signs>."


def stored():
    return {
        (model._meta.label, row[model._meta.pk.attname], field): value
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label not in BOOKKEEPING
        for row in model._base_manager.values()
        for field, value in row.items()
    }


def route_of(url):
    return resolve(urlsplit(url).path).url_name


def planned_sessions(teacher, eve):
    """Of each timing, on either side of the clocks' change."""
    start, hour = eve.replace(hour=9), timedelta(hours=1)
    own = authoring.copy_scenario(teacher, "left-on-read").id
    gone = authoring.copy_scenario(teacher, "too-loud").id
    lesson = Lesson(teacher, starts_at=start, timing="standard")
    made = [lesson] + [
        lesson.again(**plan)
        for plan in (
            {"timing": "one_period"},
            {"timing": "one_period", "starts_at": start + 48 * hour},
            {"timing": "one_period", "ends_by": start + hour},
            {"timing": "two_days"},
            {"timing": "two_days", "debrief_at": start + 101 * hour},
            {"timing": "custom", "briefing_minutes": 4, "starts_at": start + timedelta(seconds=7)},
            {"starts_at": start + 14.5 * hour, "ends_by": start + 15.75 * hour},
            {"starts_at": (start + 17.5 * hour).replace(fold=1)},
            {"lead": "Sam", "pronouns": "they", "plain_voices": True, "options": {"actions": 5}},
            {"scenario": "the-club", "options": {"telepaths": 2, "entangled": True}},
            {"scenario": own, "mode": "table", "relaxed": True},
            {"scenario": gone},
            {"timing": "one_period", "repeat_until": eve.date() + timedelta(weeks=2)},
        )
    ]
    authoring.edit_scenario(
        teacher,
        own,
        authoring.portable(authoring.get_own(teacher, own).scenario) | {"title": "New"},
    )
    authoring.delete_scenario(teacher, gone)
    second = series.rest_of(made[-1].session).last()
    frameworks.choose(teacher, second.pk, framework="gibbs", short=True)
    earlier = Suspects(teacher).open().start()
    stages.end_session(teacher, earlier.id)
    made.append(earlier.again(continues=earlier.id, starts_at=start, timing="one_period"))
    pages = [f"/sessions/{each.id}/{page}" for each in made for page in ("", "edit/")]
    return [*pages, f"/sessions/{second.pk}/"]


def therapy_records(teacher):
    group = Therapy(teacher, "Eve Moss\nFinn (Fi) O’Neill\nGus Lee")
    groups.update_group(teacher, group.group.pk, name="Tuesdays", avoid="divorce\nhospitals")
    eve = group.client("Eve")
    caseload.update_client(teacher, eve.pk, consent="given", access_needs=TWO_LINES, avoid="dogs")
    dates = {"report_dates": [date(2028, 1, 7)], "baseline": 1.5}
    made = [group.goal("Eve", example, **dates) for example in range(len(goals.examples()))]
    group.open()
    stages.start_play(teacher, group.id, ["romeo", "hamlet"])
    group.mark(made[0], "independent")
    note = group.end()["Eve"]
    follow_ups.flag(teacher, student=eve.student_id, text="Ring home")
    return [
        f"/groups/{group.group.pk}/edit/",
        f"/clients/{eve.pk}/",
        f"/notes/{note.pk}/",
        f"/meetings/{note.visit.meeting.pk}/",
        f"/groups/{group.group.pk}/{group.client('Fi').student_id}/",
        *(f"/goals/{goal.pk}/" for goal in made),
    ]


def sample_school(teacher, eve):
    """Gives a page to start from for every route, and for each awkward thing that it made."""
    colleague = make_colleague(teacher, "colleague", Role.TEACHER, Role.REVIEWER)
    fill = filler(Lesson(teacher).open().start().play_scene())
    retention.set_policy(teacher, {"words": 12, "therapy": 84})
    policy.set_policy(
        teacher, safety_phrases=["the bridge", "the quarry"], unkind_phrases=[], escalate_minutes=45
    )
    cast = authoring.copy_scenario(teacher, "the-family")
    return [
        *planned_sessions(teacher, eve),
        *therapy_records(teacher),
        f"/library/{cast.id}/edit/",
        f"/people/{colleague.pk}/",
        *(fill(route) for route, _view in routes() if not route.startswith("/api/")),
    ]


def pages(client, starts):
    """Each of `starts`, and a few more of each route from their links."""
    waiting, visits = list(dict.fromkeys(starts)), Counter()
    seen = set(waiting)
    while waiting:
        url = waiting.pop(0)
        if url not in starts and visits[route_of(url)] >= OF_EACH_ROUTE:
            continue
        response = client.get(url)
        visits[route_of(url)] += 1
        if response.status_code == 405 or "text/html" not in response.get("Content-Type", ""):
            yield url, ""
        elif response.status_code == 200 and response.text.strip():
            yield url, response.text
            for link in html.fromstring(response.text).xpath("//a/@href"):
                link = urljoin(url, link).partition("#")[0]
                if link.startswith("/") and not link.startswith("/api/") and link not in seen:
                    seen.add(link)
                    waiting.append(link)


def address_of(form, page):
    """A form that saves itself as it is typed in has an address for that."""
    element = form.element
    return urljoin(page, element.get("data-url") or element.get("action", ""))


def send(client, address, form):
    """Gives what the page complained of. A page that asks for a second press is given it."""
    response = client.post(address, form.pressed() if form.buttons else form.fields)
    if response.status_code == 200 and route_of(address) == "retention":
        response = client.post(address, main_form(response.text).pressed())
    if response.status_code >= 400:
        return [f"status {response.status_code}"]
    if "json" in response["Content-Type"]:
        return [error] if (error := response.json().get("error")) else []
    return html.fromstring(response.text or "<p>").xpath("//*[@role='alert']/text()")


@pytest.mark.parametrize(
    ("zone", "eve"),  # the day before the clocks change
    [
        ("America/Los_Angeles", date(2027, 3, 13)),
        ("Pacific/Auckland", date(2027, 4, 3)),
    ],
)
def test_a_form_that_is_sent_as_it_was_shown_changes_nothing(
    teacher, browser_of, rolled_back, time_machine, zone, eve
):
    teacher.organisation.time_zone = zone
    teacher.organisation.save()
    eve = datetime(eve.year, eve.month, eve.day, tzinfo=teacher.organisation.zone)
    time_machine.move_to(eve.astimezone(UTC) - timedelta(hours=2), tick=False)
    starts, client = sample_school(teacher, eve), browser_of(teacher)
    faults, reached, accepted = [], set(), set()
    for url, page in pages(client, starts):
        reached.add(route_of(url))
        for form in (each for each in forms_of(page or "<p>") if each.editable):
            address = address_of(form, url)
            route = route_of(address)
            if route in ACTIONS or (form.incomplete and route not in EDITS):
                continue
            with rolled_back():
                before = stored()
                complaints = send(client, address, form)
                after = stored()
            changed = {key for key in before | after if before.get(key) != after.get(key)}
            if changed:
                faults.append(
                    f"{url} ({route}) changed {sorted({(k[0], k[2]) for k in changed})[:6]}"
                )
            elif complaints and route in EDITS:
                faults.append(f"{url} ({route}) was refused: {complaints}")
            else:
                accepted.add(route)
    assert not faults, "\n".join(faults)
    assert accepted >= EDITS
    assert sorted({route_of(url) for url in starts} - reached - NO_PAGE) == []
