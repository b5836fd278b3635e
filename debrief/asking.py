"""A question as it was put to one table.

An answer stores the key of its asking: a table's number and a moment's key, or nothing for the
plain question. The words are read from the log each time, so hiding and erasing reach them.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from uuid import UUID

from django.db.models import QuerySet
from msgspec.structs import replace

from debrief.models import Answer, Prompt
from debrief.moments import every_moment, find_moments
from debrief.moments.shapes import Moment
from debrief.planning import fitting
from debrief.views import PLAIN, Asking, key_of, parts_of
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Session

MOST_OTHERS = 12


def current(prompt: Prompt, table: int, moments: Sequence[Moment]) -> Asking:
    """What the table is asked now: the plain question, if its moment is not among `moments`."""
    candidates = {moment.key: moment for moment in fitting(prompt, moments)}
    keys = list(candidates)
    moment = candidates.get(prompt.moments.get(str(table)))
    if moment is None:
        return Asking(table, prompt.text, others=tuple(keys[:MOST_OTHERS]))
    at, key = keys.index(moment.key), key_of(table, moment.key)
    others = tuple((keys[at + 1 :] + keys[:at])[:MOST_OTHERS])
    return Asking(table, _worded(prompt, key, [moment]), moment.key, moment.quotes, others, key)


def current_key(prompt: Prompt, session_id: UUID, table: int | None) -> str:
    if table is None or not prompt.moments.get(str(table)):
        return PLAIN
    return current(prompt, table, find_moments(store.read(TableRef(session_id, table)))).key


def every_key(prompt: Prompt) -> list[str]:
    """Of each asking with a moment that it has had, at any table."""
    now = [key_of(int(table), moment) for table, moment in prompt.moments.items() if moment]
    return list(dict.fromkeys([*prompt.swapped, *now]))


def room_table(prompt: Prompt) -> int | None:
    """With one table, the room is asked what that table is. With several, the plain question."""
    return int(*prompt.moments) if len(prompt.moments) == 1 else None


def recalled(
    prompt: Prompt, key: str, showing: Sequence[Moment], every: Sequence[Moment]
) -> Asking:
    """One whose moment has a hidden line keeps its wording, and quotes nothing."""
    table, moment = parts_of(key)
    quotes = next((each.quotes for each in showing if each.key == moment), ())
    return Asking(table, _worded(prompt, key, every), moment, quotes, key=key)


def with_questions(answers: QuerySet[Answer]) -> Iterator[tuple[Answer, str]]:
    """For one student's own papers. Parts have the lesson's names, not any that a peer typed."""

    @cache
    def moments_at(session: Session, table: int) -> list[Moment]:
        played = store.read(TableRef(session.pk, table))
        return every_moment(replace(played, lesson=session.lesson))

    for answer in answers.select_related("prompt__debrief__session"):
        prompt, key = answer.prompt, answer.asked
        if key == PLAIN:
            yield answer, prompt.text
        else:
            yield answer, _worded(prompt, key, moments_at(prompt.debrief.session, parts_of(key)[0]))


def _worded(prompt: Prompt, key: str, moments: Sequence[Moment]) -> str:
    moment = parts_of(key)[1]
    facts = next((each.facts for each in moments if each.key == moment), {})
    wording = dict(prompt.wordings)[Moment.kind_of(moment)]
    return " ".join(re.sub(r"{(\w+)}", lambda found: facts.get(found[1], "…"), wording).split())
