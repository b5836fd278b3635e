"""The same game, played twice with different telepaths, must look the same from outside."""

import re

import pytest

from benchmarks.routes import routes
from debrief.reports.formats import RENDERERS
from debrief.reports.session import report_for, session_document
from people.tokens import issue_token
from sessions_app import playing, stages
from sessions_app.actors import SharedScreen
from sessions_app.log import store
from tests.cast import Suspects, screen

pytestmark = pytest.mark.usefixtures("wait")


def everything_sent(game, browser_of):
    """What each screen gets on connecting, and every page and API answer about the session."""
    actors = [game.teacher, SharedScreen(game.id, game.teacher.pk), *game.players.values()]
    store._cache.clear()
    sent = [screen(game, actor) for actor in actors]
    sent += [screen(game, game.teacher, layout) for layout in ("console", "projector")]
    clients = [
        browser_of(game.teacher, HTTP_AUTHORIZATION=f"Token {issue_token(game.teacher)[1]}"),
        browser_of(HTTP_AUTHORIZATION=f"Seat {game.keys['Cy']}"),
    ]
    for route, _view in routes():
        url = route.replace("<uuid:session_id>", str(game.id)).replace("<int:number>", "1")
        url = url.replace("<str:seat>", "p1")
        if url != route and "<" not in url:
            sent += [re.sub(r'"\w{64}"', "", client.get(url).text) for client in clients]  # CSRF
    return sent


def record(lobby, telepath, browser_of):
    lobby.deal([telepath])
    steps = [
        lambda: None,
        lambda: lobby.move("Ana", "frame", cast=["p2"], text="In the hall.", drive="A loan."),
        lambda: lobby.move("Cy", "ask", of="p2", said="Of course."),
        lambda: lobby.move("Ben", "answer", text="Never."),
        lambda: playing.undo(lobby.teacher, lobby.ref, lobby.table.last_move),
        lambda: lobby.move("Ben", "block", coins=["heads"]),
        lambda: [lobby.move(name, "pass") for name in ("Ben", "Cy")],
        lambda: [lobby.move(name, "accuse", target="p1") for name in ("Ben", "Cy")],
        lambda: lobby.move("host", "verdict", coins=["tails"] * 4),
        lobby.debrief,
    ]
    sent = []
    for step in steps:
        step()
        sent += everything_sent(lobby, browser_of)
    report = session_document(report_for(lobby.teacher, lobby.id))
    sent += [render(report) for render in RENDERERS.values()]
    stages.end_games(lobby.teacher, lobby.id)
    return sent, everything_sent(lobby, browser_of)


def test_nothing_differs_by_who_the_telepath_is_until_the_reveal(teacher, browser_of, rolled_back):
    game = Suspects(teacher).open().start()
    with rolled_back():
        first, first_revealed = record(game, "p1", browser_of)
    with rolled_back():
        second, second_revealed = record(game, "p2", browser_of)
    assert any("Never." in sent for sent in first if isinstance(sent, str))
    for one, other in zip(first, second, strict=True):
        assert one == other
    assert "Nan had the Gift" in first_revealed[0]
    assert "Carol had the Gift" in second_revealed[0]
