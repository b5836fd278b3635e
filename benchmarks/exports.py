"""Times a class's report, and live moves while reports are made: `python -m benchmarks.exports`."""

import asyncio
import json
import random
import statistics
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

from benchmarks.client import School
from benchmarks.live import turn
from benchmarks.moves import GAMES, WORDS, random_move
from benchmarks.server import AsideServer

STUDENTS, MOVES_A_TABLE, TURNS = 31, 80, 5
FORMATS = ("pdf", "docx", "xlsx", "csv", "json")


def hold_class(school: School, chance: random.Random) -> str:
    """A finished session in which everyone played, and answered everything."""
    names = "\n".join(f"Student{number}" for number in range(STUDENTS))
    group = school.call("POST", "groups/", name="Sample class", names=names)["id"]
    opened = school.open_session(group=group, relaxed=True)
    session, join = f"sessions/{opened['id']}", f"join/{opened['code']}/"
    people = school.call("GET", f"{session}/participants/")
    keys = [school.call("POST", join, participant=person["id"])["key"] for person in people]
    school.call("POST", f"{session}/start/")
    for number in {person["table"] for person in people}:
        table = school.call("GET", f"{session}/tables/{number}/")
        for _ in range(MOVES_A_TABLE):
            move = random_move(
                chance, GAMES["screwed"], _by_move(table["offers"]), table["game"]["context"]
            )
            table = school.call("POST", f"{session}/tables/{number}/moves/", **move)
    school.call("POST", f"{session}/stop/")
    for phase in school.call("GET", f"{session}/debrief/")["phases"][1:]:
        school.call("PUT", f"{session}/debrief/phase/", position=phase["position"])
        for prompt in phase["prompts"]:
            for key in keys:
                school.http.put(
                    f"/api/v1/{session}/debrief/answers/{prompt['id']}/",
                    json={"values": _answer(prompt, chance)},
                    headers={"Authorization": f"Seat {key}"},
                ).raise_for_status()
    school.call("POST", f"{session}/end/")
    return session


def export(school: School, session: str, format: str) -> float:
    """Seconds from asking for the file to having it."""
    started = time.perf_counter()
    url = f"exports/{school.call('POST', f'{session}/exports/', format=format)['id']}/"
    while school.call("GET", url)["status"] in ("queued", "running"):
        time.sleep(0.04)
    school.http.get(f"/api/v1/{url}file/").raise_for_status()
    return time.perf_counter() - started


def moves_while_exporting(school: School, session: str) -> dict[str, float]:
    finished = threading.Event()

    def keep_exporting() -> None:
        for format in ("pdf", "docx") * 12:
            if not finished.is_set():
                export(school, session, format)

    exporter = threading.Thread(target=keep_exporting)
    exporter.start()
    try:
        return asyncio.run(turn(school, tables=1, moves=600, seed=2))
    finally:
        finished.set()
        exporter.join()


def _by_move(offers: list[dict[str, Any]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for offer in offers:
        for name in (offer["move"], *(f"{offer['move']}:{each}" for each in offer["choices"])):
            found.setdefault(name, []).append(offer["by"])
    return found


def _answer(prompt: dict[str, Any], chance: random.Random) -> list[str]:
    if prompt["kind"] in ("rating", "comfort"):
        return [str(chance.randint(1, 5))]
    if prompt["kind"] in ("feeling", "traps", "choice"):
        return [chance.choice(prompt["choices"])]
    return [" ".join(chance.choices(WORDS, k=chance.randint(4, 25)))]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, AsideServer(Path(folder)) as server:
        school = School(server)
        sessions = [hold_class(school, random.Random(seed)) for seed in range(2)]
        first = export(school, sessions[0], "pdf")
        results: dict[str, object] = {"first_pdf_seconds": round(first, 2)}
        for format in FORMATS:
            times = [export(school, sessions[n % 2 - 1], format) for n in range(TURNS)]
            results[f"{format}_seconds"] = round(statistics.median(times), 2)
        runs = {
            "moves_alone": asyncio.run(turn(school, tables=1, moves=600, seed=1)),
            "moves_while_exporting": moves_while_exporting(school, sessions[0]),
        }
        for name, run in runs.items():
            results[name] = {key: round(run[key], 1) for key in ("median_ms", "p95_ms")}
        print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
