"""Rows that stand among a list's names and are not a student: titles, footers, totals and staff."""

import re

from django.utils.translation import gettext as _

from people.names import plain_name
from people.text import folded

_ADULT = re.compile(
    r"^(mr|mrs|ms|miss|mx|dr|prof|coach|sra?)(\. ?| )|\((teacher|staff|ta|aide|instructor)\)"
    r"|^(teacher|instructor|staff|tutor)\s*:"
)
_NOT_A_PERSON = re.compile(
    r"points( possible)?|manual posting|muted|date|class average|average|(sub|grand )?totals?\b.*"
    r"|test student|student, test|.*_previewuser.*|#.*|sep=.?|\S+@\S+|(https?://|www\.).*"
)
_TITLE = re.compile(
    r"\b(class(es)?|period|roster|register|list|year|grade|term|semester|room|section|school"
    r"|report|export(ed)?|generated|students|pupils|printed|updated|created|confidential|continued"
    r"|attendance|homeroom|advisory|academy|elementary|district|group|teacher|signature|copyright"
    r"|caseload|records|enrolled|clase|lista|curso|grupo|pagina)\b|\bpage \d|[:©]"
)
# A title may be made of nothing but these, yet any one of them may be part of a name.
_SUBJECTS = set(
    """
    english math maths mathematics science history geography biology chemistry physics french
    spanish german music drama reading writing language arts studies social emotional learning
    skills health algebra geometry ela sel pshe pe club team form set block table boys girls spring
    fall monday tuesday wednesday thursday friday january february march july september october
    november december end notes absent present count
    """.split()  # noqa: SIM905
)
_FILLERS = {"summer", "autumn", "winter", "art", "page", "april", "may", "june", "august"}
_FILLERS |= {"of", "and", "the", "a", "b", "c", "i", "ii", "am", "pm"}


def why_not_a_student(text: str, *, in_full_row: bool = False) -> str:
    """Empty if it may be one. `in_full_row`, it has an id or such, so "Anna List" is a child."""
    plain = folded(plain_name(text))
    if _ADULT.search(plain) or _ADULT.search(folded(text)):
        return _("Looks like a member of staff")
    if _NOT_A_PERSON.fullmatch(plain):
        return _("Doesn’t look like a person")
    start = re.split(" - |: ", plain)[0]
    plain = start if " " in start else plain  # "Ana Diaz - Year 7" is a name with a remark
    if (not in_full_row or re.search(r"[\d:]", plain)) and is_title(plain):
        return _("Looks like a title or a footer")
    return ""


def is_title(text: str) -> bool:
    plain = folded(text)
    words = re.findall(r"\w+", plain)
    numbered = {word for word in words if re.fullmatch(r"[a-z]?\d.*", word)}
    only_stock_words = set(words) <= _SUBJECTS | _FILLERS | numbered
    return bool(_TITLE.search(plain) or (only_stock_words and set(words) - _FILLERS))
