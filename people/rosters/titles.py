"""Rows that stand among a list's names and are not a student: titles, footers, totals and staff."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _

from people.names import is_pseudonym, plain_name
from people.text import folded

_ADULT = re.compile(
    r"^(mr|mrs|ms|miss|mx|dr|prof|coach|sra?)(\. ?| )|\((teacher|staff|ta|aide|instructor)\)"
    r"|^(teacher|instructor|staff|tutor)\s*:"
)
_NOT_A_PERSON = re.compile(
    r"points( possible)?|manual posting|muted|date|(\w+ )?average|mean|median|people|members|roll"
    r"|(sub|grand )?totals?\b.*"
    r"|test student|student, test|.*_previewuser.*|#.*|sep=.?|\S+@\S+|(https?://|www\.).*"
)
_TITLE = re.compile(
    r"\b(class(es)?|period|roster|register|list|year|grade|term|semester|room|section|school"
    r"|report|export(ed)?|generated|students|pupils|printed|updated|created|confidential|continued"
    r"|attendance|homeroom|advisory|academy|elementary|district|group|teacher|signature|copyright"
    r"|caseload|records|enrolled|primary|secondary|college|seating|chart|education|therapy|kids"
    r"|teachers|classmates|participants|sorted|powered|denotes|withdrawn|inactive"
    r"|clase|lista|curso|grupo|pagina)\b|\b(page|week|hour|sheet) ?\d| (high|middle|hour)$|[:©]"
)
# A title may be made of nothing but these, yet any one of them may be part of a name.
_SUBJECTS = set(
    """
    english math maths mathematics science history geography biology chemistry physics french
    spanish german music drama reading writing language arts studies social emotional learning
    skills health algebra geometry ela sel pshe pe club team form set block table boys girls spring
    fall monday tuesday wednesday thursday friday january february march july september october
    november december end notes absent present count computer
    """.split()  # noqa: SIM905
)
_FILLERS = {"summer", "autumn", "winter", "art", "page", "april", "may", "june", "august"}
_FILLERS |= {"of", "and", "the", "a", "b", "c", "i", "ii", "am", "pm"}
# Children are called these too, so where such a row stands decides what it is.
_ALSO_FAMILY_NAMES = {
    "class",
    "list",
    "lista",
    "register",
    "grade",
    "term",
    "room",
    "high",
    "block",
}
_ALSO_NAMES = set(
    """
    arts english french german spring fall monday tuesday wednesday thursday friday january march
    july september october november december
    """.split()  # noqa: SIM905
)


def why_not_a_student(text: str, *, among_students: bool = False) -> str:
    """Empty if it may be one. `among_students`, and not above or below them, "Anna List" is."""
    plain = folded(plain_name(text))
    if _ADULT.search(plain) or _ADULT.search(folded(text)):
        return _("Looks like a member of staff")
    if _NOT_A_PERSON.fullmatch(plain):
        return _("Doesn’t look like a person")
    start = re.split(" - |: ", plain)[0]
    plain = start if " " in start else plain  # "Ana Diaz - Year 7" is a name with a remark
    if is_title(plain) and not (among_students and _may_be_a_name(plain)):
        return _("Looks like a title or a footer")
    return ""


def span_of_students(texts: Sequence[str]) -> range:
    """From the first that is plainly a student to the last."""
    places = range(len(texts))
    first, last = (
        next((at for at in order if texts[at] and not why_not_a_student(texts[at])), -1)
        for order in (places, reversed(places))
    )
    return range(first, last + 1)


def _may_be_a_name(plain: str) -> bool:
    family, _comma, given = plain.partition(",")
    words = f"{given} {family}".split()
    if len(words) > 1 and words[-1] in _ALSO_FAMILY_NAMES:
        words.pop()
    rest = " ".join(word for word in words if word not in _ALSO_NAMES)
    return not (re.search(r"[\d:©]", plain) or is_title(rest))


def is_title(text: str) -> bool:
    if is_pseudonym(text):
        return False
    plain = folded(text)
    words = re.findall(r"\w+", plain)
    numbered = {word for word in words if re.fullmatch(r"[a-z]?\d.*", word)}
    only_stock_words = set(words) <= _SUBJECTS | _FILLERS | numbered
    return bool(_TITLE.search(plain) or (only_stock_words and set(words) - _FILLERS))
