from debrief.exporting import make_export
from people.accounts import setup_key
from tests.api.calling import call
from tests.cast import PASSWORD


def test_a_whole_session_from_first_account_to_report(transactional_db, api):
    account = {"email": "teacher@example.org", "password": PASSWORD}
    names = {"name": "Sample Teacher", "organisation": "Sample School"}
    call(api(), "post", "setup/", key=setup_key(), time_zone="Europe/Paris", **names, **account)
    teacher = api(HTTP_AUTHORIZATION=f"Token {call(api(), 'post', 'tokens/', **account)['token']}")
    group = call(teacher, "post", "groups/", name="9B", names="Ana Sample\nBen Sample")
    scenario = call(teacher, "get", "scenarios/")[0]["id"]
    plan = {"group": group["id"], "scenario": scenario, "starts_at": "2027-01-05T10:00"}
    session = call(teacher, "post", "sessions/", **plan, real_dice=True)
    assert (session["starts_at"], session["play_minutes"]) == ("2027-01-05T09:00:00Z", 30)

    here = f"sessions/{session['id']}"
    code = call(teacher, "post", f"{here}/open/")["code"]
    ana_id = call(api(), "get", f"join/{code.lower()}/")[0]["id"]
    ana = api(call(api(), "post", f"join/{code}/", participant=ana_id)["key"])
    call(ana, "put", f"{here}/tables/1/seats/{ana_id}/", roles=["romeo"])
    call(teacher, "post", f"{here}/start/", roles=["hamlet"])
    assert call(ana, "get", "seat/")["session"]["stage"] == "play"

    moves = f"{here}/tables/1/moves/"
    call(teacher, "post", moves, by="gm", move="scene", text="Rain.")
    assert call(ana, "get", f"{here}/tables/1/")["offers"] == [
        {"move": "open", "by": "romeo", "choices": []}
    ]
    call(ana, "post", moves, by="romeo", move="open", text="Dance in it.")
    table = call(teacher, "post", moves, by="hamlet", move="no", dice=[11])
    assert (
        call(teacher, "post", f"{here}/tables/1/undo/", line=table["last_move"])["game"]["contest"]
        is None
    )
    assert call(ana, "post", f"{here}/tables/1/pause/")["clock"]["paused"]
    call(teacher, "post", f"{here}/resume/")
    assert call(teacher, "post", f"{here}/extend/", minutes=5)["clock"]["seconds_left"] > 1800
    call(teacher, "post", moves, by="gm", move="consequences", text="Wet socks.")
    assert call(teacher, "post", moves, by="gm", move="end")["stage"] == "debrief"

    prompt = call(teacher, "put", f"{here}/debrief/phase/", position=2)["phases"][2]["prompts"][0]
    assert "Dance in it." in [quote["text"] for quote in prompt["askings"][0]["quotes"]]
    call(ana, "put", f"{here}/debrief/answers/{prompt['id']}/", values=["He got wet."])
    call(teacher, "post", f"{here}/end/")
    assert (
        len([line for line in call(teacher, "get", f"{here}/tables/1/log/") if line["move"]]) == 4
    )
    assert call(teacher, "get", f"{here}/report/")["finished"]

    export = call(teacher, "post", f"{here}/exports/", format="csv")
    assert teacher.get(f"/api/v1/exports/{export['id']}/file/").status_code == 409
    make_export(export["id"])
    assert call(teacher, "get", f"exports/{export['id']}/")["percent"] == 100
    file = teacher.get(f"/api/v1/exports/{export['id']}/file/", HTTP_ACCEPT="text/csv")
    assert "He got wet." in file.getvalue().decode()

    assert teacher.delete("/api/v1/tokens/current/").status_code == 204
    assert teacher.get("/api/v1/groups/").status_code == 401
