from typing import Any

import msgspec
from django.db import models

from people.masking import spelling


class OrderedJSONField(models.Field[Any, Any]):
    """JSON kept as text, for where the order of keys matters. PostgreSQL's own type sorts them."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        return None if value is None else msgspec.json.decode(value)

    def get_prep_value(self, value: Any) -> str:
        return msgspec.json.encode(value).decode()

    def value_to_string(self, obj: models.Model) -> Any:
        return self.value_from_object(obj)


class SpellingField(models.TextField[str, str]):
    """Follows a student's names whenever the row is inserted or saved whole."""

    def pre_save(self, student: Any, add: bool) -> str:
        return spelling(student.name, " ".join([student.preferred_name, *student.earlier_names]))
