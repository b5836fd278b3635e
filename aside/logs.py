"""Logs hold only what Aside's code says: never a request's address, a value or an error's text.

Any of those could be a student's words, a name, a join code or a password link.
"""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_facts(record))


class Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        facts = _facts(record)
        stack = facts.pop("traceback", [])
        line = " ".join(str(value) for value in facts.values() if value)
        return "\n  ".join([line, *(["Traceback:", *stack] if stack else [])])


def _facts(record: logging.LogRecord) -> dict[str, Any]:
    message = record.msg if isinstance(record.msg, str) else type(record.msg).__name__
    facts: dict[str, Any] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": message.partition("\n")[0],  # with its blanks left unfilled
    }
    if request := getattr(record, "request", None):
        match = getattr(request, "resolver_match", None)
        facts |= {"method": request.method, "route": match and f"/{match.route}"}
        facts["status"] = getattr(record, "status_code", None)
    if seconds := getattr(record, "seconds", None):
        facts["ms"] = round(seconds * 1000, 1)
    facts |= getattr(record, "outside", {})  # from people.services.problems
    if isinstance(task := getattr(record, "data", None), dict):  # from Celery
        facts["task"] = task.get("name")
    if record.exc_info and (error := record.exc_info[1]):
        cause = error.__cause__ or error
        facts["error"] = type(error).__name__
        # The database's or the system's own code for it, such as SQLITE_FULL.
        codes = (getattr(cause, name, None) for name in ("sqlite_errorname", "sqlstate", "errno"))
        facts["code"] = next(filter(None, codes), None)
        frames = traceback.extract_tb(error.__traceback__)
        facts["traceback"] = [f"{each.filename}:{each.lineno} in {each.name}" for each in frames]
    return facts
