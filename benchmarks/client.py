"""Sets sessions up through the API of a running server."""

from collections.abc import Sequence
from typing import Any

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks.moves import GAMES
from benchmarks.server import AsideServer
from benchmarks.services import eventually

VOICES = GAMES["screwed"].seats
ACCOUNT = {"email": "sample@example.org", "password": "a sample password"}


class School:
    """One signed-in facilitator with one group."""

    def __init__(self, server: AsideServer, invitation: Any = None, **options: Any) -> None:
        """Without an invitation, they have the first account, and make it if need be."""
        self.server, account = server, ACCOUNT
        self.http = httpx.Client(base_url=server.url, trust_env=False, timeout=60, **options)
        if invitation:
            account = ACCOUNT | {"email": invitation["staff"]["email"]}
            self.submit(invitation["link"], **account)
            token = self.call("POST", "tokens/", **account)["token"]
        elif not server.setup_link:
            token = self.call("POST", "tokens/", **account)["token"]
        else:
            key = server.setup_link.split("/")[-2]
            names = {"name": "Sample Teacher", "organisation": "Sample School"}
            token = self.call("POST", "setup/", key=key, **names, **account)["token"]
        self.submit("/sign-in/", **account)
        self.http.headers["Authorization"] = f"Token {token}"
        students = "\n".join(f"Student{number}" for number in range(len(VOICES)))
        self.group = self.call("POST", "groups/", name="Sample group", names=students)["id"]

    def call(self, method: str, path: str, **body: object) -> Any:
        response = self.http.request(method, f"/api/v1/{path}", json=body or None)
        return response.json() if response.raise_for_status().content else None

    def submit(self, page: str, **fields: str) -> httpx.Response:
        self.http.get(page)
        headers = {"X-CSRFToken": self.http.cookies["aside_csrf"], "Origin": self.server.url}
        return self.http.post(page, data=fields, headers=headers)

    def invite(self, email: str, *roles: str) -> tuple["School", int]:
        invitation = self.call("POST", "staff/", name="Sample Colleague", email=email, roles=roles)
        return School(self.server, invitation), invitation["staff"]["id"]

    def export(self, path: str, **order: object) -> bytes:
        export = f"exports/{self.call('POST', path, **order)['id']}/"
        eventually(lambda: self.call("GET", export)["status"] in ("done", "failed"), 900, 0.05)
        return self.http.get(f"/api/v1/{export}file/").raise_for_status().content

    def open_session(self, **plan: object) -> Any:
        usual = {
            "group": self.group,
            "scenario": "a-seat-at-lunch",
            "starts_at": "2030-01-01T10:00",
        }
        session = self.call("POST", "sessions/", **usual | plan)["id"]
        return self.call("POST", f"sessions/{session}/open/")

    def start_session(
        self, roles: Sequence[str] = VOICES, unheld: Sequence[str] = (), **plan: object
    ) -> tuple[str, dict[str, str]]:
        """A session in play, and each voice's seat key."""
        opened = self.open_session(**plan)
        session, code = opened["id"], opened["code"]
        keys = {}
        for voice, name in zip(roles, self.call("GET", f"join/{code}/"), strict=False):
            keys[voice] = self.call("POST", f"join/{code}/", participant=name["id"])["key"]
            self.call("PUT", f"sessions/{session}/tables/1/seats/{name['id']}/", roles=[voice])
        self.call("POST", f"sessions/{session}/start/", roles=unheld)
        return session, keys

    @property
    def cookie(self) -> str:
        return f"aside_staff={self.http.cookies['aside_staff']}"


async def open_socket(url: str, path: str, cookie: str, **more: Any) -> ClientConnection:
    address, headers = url.replace("http", "ws") + path, {"Cookie": cookie}
    return await connect(
        address, origin=Origin(url), additional_headers=headers, proxy=None, **more
    )
