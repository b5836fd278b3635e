from benchmarks.server import AsideServer
from tests.aside.released import recorded, signed_in, unpack_released_data


def test_what_version_0_2_stored_follows_todays_rules_and_keeps_its_promise(tmp_path):
    server, release = AsideServer(tmp_path), recorded("0.2")
    unpack_released_data(server, "0.2")
    approved = f"revisions/{release['ids']['approved_revision']}/"
    session = f"sessions/{release['sessions']['two_tables']}"
    with server:
        api = signed_in(server)
        then, now = str(release["given"]["reviewer@example.org"][approved]), api.get(approved).text
        for words in ("Hidden after approval.", "A lone unnamed answer."):
            assert (words in then, words in now) == (True, False)

        typed = (
            each for section in api.get(f"{session}/typed/").json() for each in section["typed"]
        )
        answer = next(each["answer"] for each in typed if each["text"] == "Old promise one.")
        concern = api.post(f"{session}/answers/{answer}/concern/").json()
        asked = {"action": "name", "note": "I am worried."}
        refused = api.post(f"concerns/{concern['id']}/decisions/", json=asked)
        assert (concern["students"], refused.status_code) == ([], 409)

        for email, leads in (("solo@example.org", 1), ("admin@example.org", 0)):
            staff = signed_in(server, email).get("staff/").json()["results"]
            assert sum("lead" in person["roles"] for person in staff) == leads
        server.stop()
        server.start()
        assert [each["text"] for each in api.get("concerns/").json()["results"]] == [
            "Old promise one."
        ]
