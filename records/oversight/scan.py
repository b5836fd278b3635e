"""Narrows a whole organisation's text to the rows that may hold a name, without loading models."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import msgspec
from django.db.models import JSONField, QuerySet, TextField
from django.db.models.functions import Cast

from people.masking import words_of
from people.masking.finder import Finder, Names
from people.masking.spellings import plain
from records.oversight.places import Source, leaves


def rows_naming(people: Sequence[Names], source: Source, rows: QuerySet[Any]) -> Iterator[Any]:
    rows = rows.order_by()
    words = {word for names in people for name in names for word in words_of(name) if word[1:]}
    # A Chinese or Korean given name is the end of the whole one.
    letters = re.compile("|".join(re.escape(w if w.isascii() else w[-2:]) for w in words) or "(?!)")

    names = cache(Finder(people).find)
    if source.read:
        values = rows.values_list("pk", *source.fields, named=True).iterator()
        yield from (row.pk for row in values if any(map(names, source.texts(row))))
        return
    for field in source.fields:
        is_json = isinstance(source.model._meta.get_field(field), JSONField)
        for pk, text in rows.values_list("pk", Cast(field, TextField())).iterator():
            value = msgspec.json.decode(text) if text and is_json else text
            texts = [*leaves(value)] if value else []
            if texts and letters.search(plain(" ".join(texts))) and any(map(names, texts)):
                yield pk
