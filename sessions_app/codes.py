"""Join codes: no vowels, so they spell nothing, and no characters that look alike."""

import hashlib
import re

from django.utils.crypto import get_random_string

from people.text import folded
from sessions_app.models import Participant, Session

ALPHABET = "CDFHJKMNPRTWX3479"
LENGTH = 6


def new_code() -> str:
    while True:
        code = get_random_string(LENGTH, ALPHABET)
        if not any(model.objects.filter(code=code).exists() for model in (Session, Participant)):
            return code


def as_typed(text: str) -> str:
    return re.sub(r"[^A-Z0-9]", "", folded(text).upper())


def spaced(code: str) -> str:
    half = len(code) // 2
    return f"{code[:half]} {code[half:]}"


def digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
