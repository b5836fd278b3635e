import sqlite3
from contextlib import closing

from benchmarks.server import AsideServer
from tests.aside.released import TEACHER, recorded, signed_in, unpack_released_data


def prompts_of(report):
    return [prompt for phase in report["phases"] for prompt in phase["prompts"]]


def test_a_released_answer_keeps_the_question_that_it_was_shown_with(tmp_path):
    server, with_a_moment = AsideServer(tmp_path), 0
    unpack_released_data(server, "0.2")
    reports = {p: r for p, r in recorded("0.2")["given"][TEACHER].items() if "/report/" in p}
    with server, closing(signed_in(server)) as api:
        for path, report in reports.items():
            today = prompts_of(api.get(path).json())
            for then, now in zip(prompts_of(report), today, strict=True):
                shown = {asking["table"]: asking["text"] for asking in then["askings"]}
                for answer in now["answers"]:
                    table = 1 if len(report["tables"]) == 1 else answer["table"]
                    if answer["unnamed"] and not table:
                        assert all(text in answer["question"] for text in shown.values())
                    elif answer["question"] != shown.get(table, then["text"]):
                        # Its line was hidden after the lesson, and the release lost the question.
                        assert [(a["key"], a["quotes"]) for a in now["earlier"]] == [
                            (answer["asked"], [])
                        ]
                    with_a_moment += bool(answer["asked"])
    assert with_a_moment


def test_a_released_show_of_hands_keeps_its_counts_and_its_question(tmp_path):
    server, counts, askings = AsideServer(tmp_path), [2, 1] + [0] * 9, set()
    unpack_released_data(server, "0.2")
    with closing(sqlite3.connect(server.data / "aside.sqlite3")) as database, database:
        database.execute("UPDATE debrief_prompt SET hands = ? WHERE kind = 'traps'", [str(counts)])
    paths = [path for path in recorded("0.2")["given"][TEACHER] if "/report/" in path]
    with server, closing(signed_in(server)) as api:
        for report in (api.get(path).json() for path in paths):
            for prompt in (each for each in prompts_of(report) if each["kind"] == "traps"):
                (show,) = prompt["shows_of_hands"]
                assert show["counts"] == prompt["hands"] == counts
                askings.add(show["asked"])
    assert any(askings)
