"""Each probe asks for so many of something, and gives the sentence that refused it, if any did."""

import base64
import io
import itertools
import json
import time
import zipfile
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from typing import Any

import httpx
import openpyxl
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks.client import School

Attempt = Callable[[int], str | None]
Probe = tuple[str, int, Attempt]
MB = 2**20
USERS = "sourcedId,role,givenName,familyName\n1,student,Ana,Sample"


def refusal(response: httpx.Response) -> str | None:
    if response.is_server_error:
        response.raise_for_status()
    if response.is_success:
        return None
    error = response.json()
    return str(error["fields"] or error["detail"])


def in_all(once: Callable[[], str | None]) -> Attempt:
    """For a limit on how many have been made so far."""
    made = itertools.count(1)

    def attempt(total: int) -> str | None:
        while True:
            number, refused = next(made), once()
            if refused or number >= total:
                return refused

    return attempt


def names(count: int) -> str:
    return "\n".join(f"Given{number} Family{number}" for number in range(count))


def packed(files: dict[str, str]) -> str:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return base64.b64encode(file.getvalue()).decode()


def workbook(tags: int) -> str:
    """One name, then a great many empty cells."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.worksheets[0].append(["Ana"])
    book.save(file)
    archive = zipfile.ZipFile(file)
    files = {name: "".join(archive.read(name).decode().splitlines()) for name in archive.namelist()}
    rows, rest = divmod(tags - sum(text.count("<") for text in files.values()), 12)
    padding = f"<row>{'<c/>' * 10}</row>" * rows + "<row/>" * rest + "</sheetData>"
    return packed({name: text.replace("</sheetData>", padding) for name, text in files.items()})


class Probes:
    def __init__(self, school: School) -> None:
        self.school = school

    def all(self) -> Iterator[Probe]:
        for part in (
            self._planning,
            self._content,
            self._play,
            self._records,
            self._bulk,
            self._live,
            self._rates,
        ):
            yield from part()

    def ask(self, method: str, path: str, **body: Any) -> str | None:
        return refusal(self.school.http.request(method, f"/api/v1/{path}", json=body or None))

    def _planning(self) -> Iterator[Probe]:
        group = partial(self.ask, "POST", "groups/", name="Sample")
        roster = partial(self.ask, "POST", f"groups/{self.school.group}/roster/preview/")
        plan = {"group": self.school.group, "scenario": "left-on-read"}
        session = partial(self.ask, "POST", "sessions/", starts_at="2031-01-01T10:00", **plan)
        yield "students in a group", 200, lambda n: group(names=names(n))
        yield "characters in a name", 100, lambda n: group(name="x" * n)
        yield (
            "rows in a class list",
            5_000,
            lambda n: roster(
                text="Name,Section\n" + "".join(f"Given{i} Family,{i // 30}\n" for i in range(n)),
                section="0",
            ),
        )
        yield (
            "bytes in a class list",
            5 * MB,
            lambda n: roster(text=(USERS + "\n,,," * MB).ljust(n, "\n")),
        )
        yield (
            "bytes unpacked",
            40 * MB,
            lambda n: roster(file=packed({"users.csv": USERS, "other": " " * (n - len(USERS))})),
        )
        yield (
            "blank lines unpacked",
            1_500_000 - 1,
            lambda n: roster(file=packed({"users.csv": USERS + "\n" * n})),
        )
        yield "tags in a workbook", 1_500_000, lambda n: roster(file=workbook(n))
        yield "characters in the lead's name", 30, lambda n: session(lead="x" * n)
        edit = partial(self.ask, "PUT", f"groups/{self.school.group}/", name="Sample group")
        yield "characters of topics to avoid", 500, lambda n: edit(avoid="x" * n)
        yield "minutes of play", 180, lambda n: session(play_minutes=n)
        first = date(2031, 1, 1)
        yield (
            "weeks in a series",
            53,
            lambda n: session(repeat_until=str(first + timedelta(weeks=n))),
        )

        def padded(path: str, body: dict[str, str], size: int) -> str | None:
            content, kind = json.dumps(body).ljust(size), {"Content-Type": "application/json"}
            return refusal(self.school.http.post(f"/api/v1/{path}", content=content, headers=kind))

        yield "bytes in a request", MB // 4, partial(padded, "groups/", {"name": "Sample"})
        preview = f"groups/{self.school.group}/roster/preview/"
        yield "bytes in a request with a list", 8 * MB, partial(padded, preview, {"text": "Ana"})

    def _content(self) -> Iterator[Probe]:
        scenario = self.school.call("GET", "scenarios/left-on-read/")
        framework = self.school.call("GET", "frameworks/gibbs/")
        write = partial(self.ask, "POST", "scenarios/", **scenario)
        frame = partial(self.ask, "POST", "frameworks/", **framework)
        phase = framework["phases"][0]
        yield "scenes", 12, lambda n: write(scenes=scenario["scenes"][:1] * n)
        yield "phases", 10, lambda n: frame(phases=[phase] * n)
        asking = phase["questions"][:1]
        yield "questions", 8, lambda n: frame(phases=[phase | {"questions": asking * n}])
        yield "characters in a title", 80, lambda n: write(title="x" * n)
        yield "characters in a line", 300, lambda n: write(summary="x" * n)
        yield "characters in a passage", 800, lambda n: write(scenes=[{"text": "x" * n}])
        yield "scenarios besides those four", 496, in_all(write)
        yield "frameworks besides those two", 98, in_all(frame)

    def _play(self) -> Iterator[Probe]:
        session, _keys = self.school.start_session(relaxed=True)
        at = f"sessions/{session}/"
        move = partial(self.ask, "POST", f"{at}tables/1/moves/", by="gm")

        def scene(length: int) -> str | None:
            return move(move="scene", text="x" * length) or move(move="abandon")

        yield "characters in a move", 1_000, scene
        yield (
            "characters in a message",
            300,
            lambda n: self.ask("POST", f"{at}messages/", text="x" * n),
        )
        yield "minutes added", 60, lambda n: self.ask("POST", f"{at}extend/", minutes=n)
        lines = self.school.call("GET", f"{at}tables/1/log/")[-1]["number"]
        turns = itertools.cycle(["scene", "abandon"])
        yield "further lines in a log", 10_000 - lines, in_all(lambda: move(move=next(turns)))
        self.school.call("POST", f"{at}stop/")
        phases = self.school.call("PUT", f"{at}debrief/phase/", position=2)["phases"]
        prompt = next(each["id"] for each in phases[2]["prompts"] if each["kind"] == "text")
        person = self.school.call("GET", f"{at}participants/")[0]["id"]
        answer = partial(self.ask, "PUT", f"{at}debrief/answers/{prompt}/", participant=person)
        yield "characters in an answer", 2_000, lambda n: answer(values=["x" * n])
        self.school.call("POST", f"{at}end/")
        yield (
            "characters in a review's note",
            2_000,
            lambda n: self.ask("POST", f"{at}revisions/", note="x" * n),
        )

    def _records(self) -> Iterator[Probe]:
        call = self.school.call
        group = call("POST", "groups/", name="Sample", kind="therapy", names=names(5))["id"]
        client = call("GET", "clients/")["results"][0]["id"]
        terms = call("GET", "goal-examples/")[0]
        goal = call("POST", f"clients/{client}/goals/", **terms)["id"]
        add_goal = partial(self.ask, "POST", f"clients/{client}/goals/", **terms)
        yield "characters in a goal", 1_000, lambda n: add_goal(wording="x" * n)
        needs = partial(self.ask, "PUT", f"clients/{client}/", consent="given")
        yield "characters of access needs", 1_000, lambda n: needs(access_needs="x" * n)
        student = call("GET", f"groups/{group}/")["students"][0]["id"]
        flag = partial(self.ask, "POST", "follow-ups/", student=student)
        yield "characters in a follow-up", 1_000, lambda n: flag(text="x" * n)
        yield "further open goals", 10, in_all(add_goal)
        session = self.school.open_session(group=group)["id"]
        call("POST", f"sessions/{session}/start/", roles=["romeo", "hamlet"])
        mark = partial(self.ask, "POST", f"sessions/{session}/observations/", goal=goal)
        yield "marks in a session", 1_000, in_all(partial(mark, mark="independent"))
        call("POST", f"sessions/{session}/end/")
        note = call("GET", "notes/")["results"][0]["id"]
        yield (
            "characters in a note",
            10_000,
            lambda n: self.ask("PATCH", f"notes/{note}/", plan="x" * n),
        )
        request = partial(self.ask, "POST", "requests/", name="Given0 Family0", kind="emergency")
        yield "characters in a reason", 500, lambda n: request(reason="x" * n)

        def overview(months: int) -> str | None:
            year, month = divmod(months - 1, 12)
            last = date(2020 + year, month + 1, 28)
            return self.ask("GET", f"overview.json?first_day=2020-01-01&last_day={last}")

        yield "months in an overview", 60, overview

    def _bulk(self) -> Iterator[Probe]:
        call, days = self.school.call, {"first_day": "2029-01-01", "last_day": "2031-01-01"}
        group = call("POST", "groups/", name="Sample", names="Solo Pupil")["id"]
        held = namesakes = 0

        def group_report(sessions: int) -> str | None:
            nonlocal held
            while (held := held + 1) <= sessions:
                session = self.school.open_session(group=group)["id"]
                call("POST", f"sessions/{session}/start/", roles=["romeo", "hamlet"])
                call("POST", f"sessions/{session}/end/")
            held = sessions
            return self.ask("POST", "exports/", kind="group", format="pdf", group=group, **days)

        def search(matches: int) -> str | None:
            nonlocal namesakes
            call("POST", "groups/", name="Sample", names="Same Name\n" * (matches - namesakes))
            namesakes = matches
            return self.ask("POST", "requests/", kind="erasure", name="Same Name", requester="A")

        yield "sessions in a group report", 250, group_report
        yield "matches for a request", 50, search
        asked = {"name": "Solo Pupil", "requester": "A parent", "due_on": "2031-01-01"}
        shown = ("a seat at lunch", "solo pupil")  # each has to be in the packet
        spans = itertools.combinations(range(16), 2)
        phrases = sorted({text[a:b].strip() for a, b in spans for text in shown} - {""})
        packet = f"requests/{call('POST', 'requests/', kind='copy', **asked)['id']}/packet/"
        yield "redactions", 100, lambda n: self.ask("PUT", packet, redactions=phrases[:n])

    def _live(self) -> Iterator[Probe]:
        url = self.school.server.url

        def seat() -> ClientConnection:
            cookie = {"Cookie": f"aside_seat={self.school.start_session()[1]['romeo']}"}
            address = f"ws{url[4:]}/play/live"
            return connect(address, origin=Origin(url), additional_headers=cookie, proxy=None)

        def command(socket: ClientConnection, size: int = 0) -> str | None:
            try:
                socket.send(json.dumps({"id": "1", "do": "sync"}).ljust(size))
                while "reply" not in (frame := json.loads(socket.recv(timeout=10))):
                    pass
            except ConnectionClosed as closed:
                return str(closed)
            error: str | None = frame["reply"].get("error")
            return error

        with seat() as one, seat() as other:
            yield "bytes in a frame", MB // 4, partial(command, one)
            # They are counted twenty at a time, so it is the 1,220th that is refused.
            yield "commands a minute", 1_219, in_all(partial(command, other))

    def _rates(self) -> Iterator[Probe]:
        def rate(method: str, path: str, **body: Any) -> Attempt:
            def once() -> str | None:
                response = self.school.http.request(method, f"/api/v1/{path}", json=body or None)
                return refusal(response) if response.status_code == 429 else None

            return in_all(once)

        time.sleep(60)  # until the earlier probes no longer count
        session, _keys = self.school.start_session()
        self.school.call("POST", f"sessions/{session}/stop/")
        opened = self.school.open_session()
        person = self.school.call("GET", f"join/{opened['code']}/")[0]["id"]
        _colleague, staff = self.school.invite("colleague@example.org", "teacher")
        guess = {"email": "nobody@example.org", "password": "a guess"}
        yield "wrong passwords a minute", 10, rate("POST", "tokens/", **guess)
        yield (
            "names claimed a minute",
            600,
            rate("POST", f"join/{opened['code']}/", participant=person),
        )
        search = {"kind": "erasure", "name": "Nobody", "requester": "A parent"}
        yield "searches a minute", 20, rate("POST", "requests/", **search)
        yield "wrong codes a minute", 100, rate("GET", "join/WRONG1/")
        yield "further links a minute", 59, rate("POST", f"staff/{staff}/link/", reason="Lost")
        yield "exports a minute", 60, rate("POST", f"sessions/{session}/exports/", format="csv")
