"""The names that a story uses, which are not students' even where a student has one too."""

import re
from functools import lru_cache

from people.masking.finder import Names
from people.masking.spellings import plain
from people.masking.words import is_everyday
from sessions_app.content.personalising import texts_of
from sessions_app.models.content import lesson_named


@lru_cache(maxsize=256)
def characters_in(copy_id: str) -> frozenset[Names]:
    lesson = lesson_named(copy_id)
    words = {word for text in texts_of(lesson) for word in re.findall(r"[^\W\d_]{2,}", text)}
    proper = {word for word in words if word.istitle() and not is_everyday(plain(word))}
    return frozenset((name,) for name in {*proper, lesson.lead, *lesson.names.values()})
