"""Upgrades a school's data that holds the slips which 0.2 allowed, and reads it through the API.

`0.2-slips` was made by running commit 1eb3fe5 with sample people, on a clock that ticked. Each
group is named for its slip, and `0.2-slips.json.gz` has every signed note as that release gave it.
The classes met in October 2026, and the therapy groups mostly in November and December.
"""

from contextlib import closing
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from benchmarks.server import AsideServer
from tests.aside.released import check_it_is_whole, recorded, signed_in, unpack_released_data

VERSION = "0.2-slips"
IDS = recorded(VERSION)["ids"]
EVER = {"first_day": "2024-01-01", "last_day": "2026-12-31"}
WITHHELD = "(An answer has been withheld.)"


class Records:
    """One member of staff's, by the name of the group. Students go by their first names."""

    def __init__(self, api):
        self.api = api

    def get(self, path, **params):
        return self.api.get(path, params=params).raise_for_status().json()

    def meetings(self, group):
        listed = self.get("meetings/", group=IDS["groups"][group])["results"]
        return [self.get(f"meetings/{each['id']}/") for each in listed]

    def figures(self, group):
        """Each meeting's minutes of play and of debrief, and everyone's own."""
        return [
            (
                meeting["play_minutes"],
                meeting["debrief_minutes"],
                {first_name(row["student"]): row["minutes"] for row in meeting["attendance"]},
            )
            for meeting in self.meetings(group)
        ]

    def report(self, group):
        return self.get(f"sessions/{self.meetings(group)[0]['session']}/report/")

    def names(self, group):
        rows = (row for meeting in self.meetings(group) for row in meeting["attendance"])
        return {IDS["students"][row["student"]] for row in rows}

    def service_log(self, group, *columns, of=""):
        names = {name for name in self.names(group) if name.startswith(of)}
        rows = (row for row in self.get("service-log.json", **EVER) if row["client"] in names)
        return [tuple(row[column] for column in columns) for row in rows]

    def listed(self, path):
        while path:
            page = self.api.get(path).raise_for_status().json()
            yield from page["results"]
            path = page["next"]

    def visits(self, group, name):
        (whole,) = (each for each in self.names(group) if each.startswith(name))
        (client,) = (each for each in self.listed("clients/") if each["student"]["name"] == whole)
        return self.get(f"clients/{client['id']}/visits/")

    def notes(self, group, name):
        notes = {note["visit"]: note["id"] for note in self.listed("notes/")}
        return [self.get(f"notes/{notes[v['id']]}/")["text"] for v in self.visits(group, name)]


def first_name(student):
    return IDS["students"][student].split()[0]


def local(moment):
    return f"{datetime.fromisoformat(moment).astimezone(ZoneInfo('America/Chicago')):%a %H:%M}"


def all_three(minutes, **others):
    return dict.fromkeys(("Ana", "Ben", "Cy"), minutes) | others


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = AsideServer(tmp_path_factory.mktemp("slips"))
    unpack_released_data(server, VERSION)
    with server:
        yield server


@pytest.fixture(scope="module")
def records(server):
    with closing(signed_in(server)) as api:
        yield Records(api)


IN_BOTH = {
    "ended a week late": [(18, 0, all_three(18))],
    "still in play": [(12, 0, all_three(12))],
    "still in debrief": [(20, 6, all_three(26))],
    "stopped a week late": [(14, 0, all_three(14))],
    "weekend": [(20, 5, all_three(25)), (0, 20, all_three(20, Cy=0))],
    "end, then resume": [(20, 10, all_three(30))],
    "quiet debrief": [(20, 65, all_three(85))],
    "clock set back": [(20, 10, all_three(30, Dee=15))],
}
TRUE = {f"{kind}: {slip}": IN_BOTH[slip] for kind in ("class", "therapy") for slip in IN_BOTH} | {
    # Ana was away for ten minutes of the first day, which only therapy kept.
    "class: resumed": [(20, 10, all_three(30, Dee=0)), (0, 15, all_three(15, Ben=0, Dee=15))],
    "therapy: resumed": [
        (20, 10, all_three(30, Ana=20, Dee=0)),
        (0, 15, all_three(15, Ben=0, Dee=15)),
    ],
    "therapy: quiet, then resumed": [(20, 65, all_three(85)), (0, 10, all_three(10, Ben=0))],
    "therapy: never written up": [(20, 10, all_three(30))],
    # Each had one minute. Ben's note was signed like that, and Cy's minutes were corrected.
    "therapy: only marks": [(25, 0, {"Ana": 25, "Ben": 1, "Cy": 22})],
    "therapy: corrected": [(20, 10, {"Ana": 45, "Ben": 0, "Cy": 25})],
    "therapy: end, sign, resume": [(20, 10, all_three(30)), (0, 10, all_three(10))],
    # The therapist had made up for Monday, so it isn't counted again.
    "therapy: weekend, added by hand": [(20, 0, all_three(35))],
    "therapy: weekend, added on paper": [(20, 0, all_three(20)), (15, 0, all_three(15))],
    # The first was on paper, and was typed in after Cy had gone and Dee had been added.
    "therapy: comings and goings": [
        (30, 0, {"Ana": 30, "Ben": 0}),
        (20, 10, all_three(30)),
        (20, 0, {"Ana": 20, "Ben": 20, "Dee": 20}),
    ],
    "therapy: session deleted": [(30, 0, all_three(30))],
}


@pytest.mark.parametrize("group", TRUE)
def test_meetings_have_their_true_figures_and_every_record_agrees(records, group):
    assert records.figures(group) == TRUE[group]
    meetings = records.meetings(group)
    for meeting, (*_lengths, minutes) in zip(meetings, TRUE[group], strict=True):
        assert meeting["size"] == sum(map(bool, minutes.values()))
    for session in {meeting["session"] for meeting in meetings} - {None}:
        days = [
            day for m, day in zip(meetings, TRUE[group], strict=True) if m["session"] == session
        ]
        report = records.get(f"sessions/{session}/report/")
        lengths = [(each["play_minutes"], each["debrief_minutes"]) for each in report["meetings"]]
        assert lengths == [day[:2] for day in days]
        assert {person["name"].split()[0]: person["minutes"] for person in report["people"]} == {
            name: sum(minutes[name] for *_lengths, minutes in days) for name in days[0][2]
        }
    if group.startswith("therapy"):
        logged = records.service_log(group, "client", "minutes", "note")
        assert sorted((name.split()[0], n, bool(note)) for name, n, note in logged) == sorted(
            (name, n, n > 0) for *_lengths, minutes in TRUE[group] for name, n in minutes.items()
        )


def test_the_overview_adds_up_the_true_minutes(records):
    months = records.get("overview.json", first_day="2026-10-01", last_day="2026-11-30")["months"]
    totals = {"sessions": 9, "play_minutes": 164, "debrief_minutes": 141, "debriefs_skipped": 3}
    assert months == [{"month": month, **totals} for month in ("2026-10", "2026-11")]


@pytest.mark.parametrize("kind", ["class", "therapy"])
def test_what_nobody_ended_is_closed_when_the_group_left(records, kind):
    def times(slip):
        meetings = records.meetings(f"{kind}: {slip}")
        return [(local(m["starts_at"]), local(m["ends_at"]), m["left_running"]) for m in meetings]

    assert times("ended a week late") == [("Mon 09:00", "Mon 09:18", True)]
    assert times("still in play") == [("Thu 09:00", "Thu 09:12", True)]
    assert times("stopped a week late") == [("Thu 13:00", "Thu 13:14", True)]
    assert times("weekend") == [("Fri 09:00", "Fri 09:25", True), ("Mon 13:00", "Mon 13:20", False)]
    assert records.report(f"{kind}: still in debrief")["finished"]


def test_a_resumed_debriefs_report_gives_each_days_absences(records):
    people = records.report("class: resumed")["people"]
    said = {person["name"].split()[0]: person["attendance"] for person in people}
    assert said["Ben"] == "6 Oct: Present; 7 Oct: Absent"
    assert said["Dee"].startswith("6 Oct: Absent; 7 Oct: ")


def test_end_then_resume_is_one_visit_with_all_its_marks_and_answers(records):
    (visit,) = records.visits("therapy: end, then resume", "Ana")
    (note,) = records.notes("therapy: end, then resume", "Ana")
    assert len(visit["observations"]) == 10
    assert "09:00 to 09:31 (30 min)" in note
    assert "“After the break.” (scribed)" in note


@pytest.mark.parametrize(
    ("slip", "line"),
    [
        ("only marks", "1 December 2026, 09:00 to 09:25 (25 min), group of 3."),
        ("clock set back", "11 November 2026, 10:00 to 10:30 (30 min), group of 4."),
        ("never written up", "then debriefed it"),
        ("rewritten", "\nWe acted out lunch, then debriefed it (briefly).\n"),
    ],
)
def test_a_draft_says_what_happened(records, slip, line):
    (note,) = records.notes(f"therapy: {slip}", "Ana")
    assert line in note


def test_a_draft_claims_no_debrief_that_was_not_held(records):
    for slip in ("no debrief", "file deleted"):
        (draft,) = records.notes(f"therapy: {slip}", "Ana")
        assert ("Role-played" in draft, "debriefed" in draft) == (True, False)
    assert "then debriefed it" in records.notes("therapy: no debrief", "Ben")[0]  # it is signed
    assert "Role-played" not in records.notes("therapy: paragraph removed", "Ana")[0]


def test_signed_notes_read_exactly_as_they_did(server, records):
    signed = {f"notes/{note['id']}/" for note in records.listed("notes/") if note["signed_at"]}
    assert signed == recorded(VERSION)["given"]["teacher@example.org"].keys()
    check_it_is_whole(server, VERSION).close()


@pytest.mark.parametrize(
    ("answer", "name", "words"),
    [
        ("plain", "Ana", "I felt left out. Then better."),
        ("second day", "Ana", "Today was easier."),
        ("names a peer", "Ben", "was kind to me."),
        ("own try", "Ben", "Sit with a peer."),
        ("scribed try", "Ben", "Ask a peer about football."),
    ],
)
def test_hiding_an_answer_takes_just_its_line_out_of_a_signed_note(records, answer, name, words):
    def lines():
        return "".join(records.notes("therapy: quotes", name)).splitlines()

    session, before = records.meetings("therapy: quotes")[0]["session"], lines()
    hidden = f"sessions/{session}/answers/{IDS['answers'][answer]}/hidden/"
    records.api.put(hidden).raise_for_status()
    after = lines()
    records.api.delete(hidden).raise_for_status()
    assert after == [WITHHELD if words in line else line for line in before] != before
    assert lines() == before


def test_an_erased_peer_still_counts_in_the_size_of_the_group(records):
    """The log tells of the live one, and a signed note of the one on paper."""
    sizes = records.service_log("therapy: erased peer", "date", "group_size")
    assert sizes == [("2026-12-17", 2), ("2026-12-18", 2)]


def test_a_transferred_caseload_keeps_who_held_each_meeting(server):
    with closing(signed_in(server, "taker@example.org")) as api:
        log = Records(api).service_log("therapy: transferred", "minutes", "provider", of="Ana")
    assert log == [(30, "Sample leaver"), (15, "Sample leaver"), (10, "Sample taker")]


def test_a_session_typed_in_afterwards_has_the_members_of_its_day(tmp_path):
    def members(slip, day):
        paper = {"title": "Cards", "starts_at": f"{day}T20:00Z", "length": 10}
        made = api.post(
            "paper-sessions/", json=paper | {"group": IDS["groups"][f"therapy: {slip}"]}
        )
        meeting = api.get(server.url + made.raise_for_status().headers["Location"]).json()
        return {first_name(row["student"]) for row in meeting["attendance"]}

    server = AsideServer(tmp_path)
    unpack_released_data(server, VERSION)
    with server, closing(signed_in(server)) as api:
        assert members("comings and goings", "2026-12-10") == {"Ana", "Ben", "Cy"}
        assert members("comings and goings", "2026-12-20") == {"Ana", "Ben", "Dee"}
        assert members("file deleted", "2025-03-01") == {"Ana", "Ben"}


def test_what_retention_deleted_stays_deleted(records):
    group = "therapy: file deleted"
    assert records.figures(group) == [(20, 0, all_three(20))]  # the session's report still has Cy
    logged = records.service_log(group, "client", "group_size")
    assert sorted((name.split()[0], size) for name, size in logged) == [("Ana", 3), ("Ben", 3)]
    clients = {each["student"]["name"] for each in records.listed("clients/")}
    assert len(records.names(group) & clients) == 2
    # This one had a mark, but no minutes and now no log. It must not become an absence.
    assert records.service_log("therapy: never ended, then deleted", "attendance") == []
    (meeting,) = records.meetings("therapy: never ended, then deleted")
    assert meeting["voided_at"]
