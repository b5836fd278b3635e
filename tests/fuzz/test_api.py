"""Schemathesis makes the requests. They are aimed at real records, to get past the 404."""

import json
from urllib.parse import urlencode

import schemathesis
from django.core.cache import cache
from hypothesis import assume, given
from hypothesis import strategies as st
from schemathesis import GenerationMode

from people import tokens
from tests.cast import Lesson, Therapy
from tests.fuzz.damage import examples
from tests.routes import filler


def test_no_request_gets_a_server_error(lesson, browser_of, rolled_back, subtests):
    teacher, real = lesson.teacher, filler(lesson.play_scene()).values
    real |= {name.removesuffix("_id"): value for name, value in real.items() if "_id" in name}
    real |= {"one": real["student"], "to": teacher.pk, "table": 1, "scenario": lesson.scenario}
    real |= {"first_day": "2020-01-01", "last_day": "2024-01-01", "starts_at": "2030-01-01T10:00"}
    scheduled = Lesson(teacher)
    others = [scheduled, scheduled.again().open(), lesson.again().open().start()]
    others.append(Therapy(teacher).open().start())
    sessions = [real["session_id"], *(each.id for each in others)]
    staff = browser_of(HTTP_AUTHORIZATION=f"Token {tokens.issue_token(teacher)[1]}")
    student = browser_of(HTTP_AUTHORIZATION=f"Seat {lesson.keys['Ben']}")
    schema = schemathesis.openapi.from_dict(staff.get("/api/v1/schema/?format=json").json())
    succeeded = set()

    def aimed(values, data, known):
        if not isinstance(values, dict):
            return values
        return {
            name: known[name] if name in known and data.draw(st.integers(0, 7)) < 7 else value
            for name, value in values.items()
        }

    def fuzz(operation):
        modes = [operation.as_strategy(generation_mode=mode) for mode in GenerationMode]

        @examples(0.12)
        @given(st.one_of(modes), st.data())
        def send(case, data):
            known = real | {"session_id": data.draw(st.sampled_from(sessions))}
            path = operation.path.format(**aimed(case.path_parameters or {}, data, known))
            query = aimed(case.query or {}, data, known)
            url = f"{path}?{urlencode(query, doseq=True, errors='surrogatepass')}"
            assume("%00" not in url)  # the server refuses it before Django is called
            body = aimed(case.body, data, known)
            client = data.draw(st.sampled_from([staff, staff, staff, student]))
            cache.clear()
            with rolled_back():
                response = client.generic(
                    operation.method, url, json.dumps(body, default=str), "application/json"
                )
            assert response.status_code < 500
            if response.status_code < 300:
                succeeded.add(operation.label)

        send()

    operations = [each.ok() for each in schema.get_all_operations()]
    for operation in operations:
        with subtests.test(operation.label):
            fuzz(operation)
    assert len(succeeded) > len(operations) * 0.6
