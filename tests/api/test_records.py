from datetime import timedelta

from django.utils import timezone

from tests.api.calling import call
from tests.cast import Therapy


def test_from_a_goal_to_a_signed_note_and_the_term_report(teacher, api):
    me, group = api(teacher), Therapy(teacher).open().start()
    client = call(me, "get", "clients/")["results"][0]["id"]
    assert call(me, "put", f"clients/{client}/", consent="given")["consent"] == "given"
    goal = call(me, "post", f"clients/{client}/goals/", **call(me, "get", "goal-examples/")[0])
    here = f"sessions/{group.id}/observations/"
    kept, undone = (call(me, "post", here, goal=goal["id"], mark=m) for m in goal["marks"][:2])
    assert me.delete(f"/api/v1/{here}{undone['id']}/").status_code == 204
    call(me, "post", f"sessions/{group.id}/end/")

    (visit,) = call(me, "get", f"clients/{client}/visits/")
    assert visit["observations"] == [kept]
    call(me, "patch", f"visits/{visit['id']}/", minutes=40, tallies={goal["id"]: {"missed": 1}})
    note = "notes/" + call(me, "get", "notes/?unsigned=true")["results"][0]["id"]
    call(me, "patch", f"{note}/", assessment="Took turns with Ben.")
    assert me.post(f"/api/v1/{note}/sign/").json()["code"] == "names"
    call(me, "patch", f"{note}/", assessment="Took turns.")
    call(me, "post", f"{note}/sign/")
    assert "(40 min)" in call(me, "post", f"{note}/addenda/", text="And waited.")["text"]
    assert "And waited." in me.get(f"/api/v1/{note}/note.txt").text

    yesterday = timezone.now() - timedelta(days=1)
    paper = {"group": group.group.pk, "title": "Cards", "starts_at": yesterday}
    assert len(call(me, "post", "paper-sessions/", **paper, minutes={client: 30})) == 4
    days = f"first_day={yesterday.date() - timedelta(days=1)}&last_day={timezone.now().date()}"
    (progress,) = me.get(f"/api/v1/clients/{client}/progress.json?{days}").json()
    assert progress["points"][-1]["result"]["score"] == 50
    log = me.get(f"/api/v1/service-log.json?{days}&client={client}").json()
    assert [row["minutes"] for row in log] == [30, 40]
