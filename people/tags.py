"""What staff write beside a name: a support, a form, pronouns. Classmates must never see one."""

import re

from people.text import folded

# No name is spelt like these.
_CODES = (
    "iep|ieps|504|esl|esol|eal|sped|ehcp|adhd|asd|aac|slp|slcn|semh|fsm|frl|mll|rti|mtss"
    "|n/a|(?:she|he|they|xe|ze)(?: ?/ ?[a-z]+)+"
)
# Some of these are names too, so they count only in capitals: Ell, Sen, Eld.
_CAPITALS = "ELL|ELD|LEP|EL|ML|SEN|SEND|BIP|ADD|GT|GATE|TAG|PP|LAC|CLA|EP|OT|LD|NEW"
_WORDS = (
    "new|left|leaving|moved|transfer\\w*|withdrawn|inactive|absent|late|repeat\\w*|retained|guest"
    "|visit\\w*|exchange|gifted|support|plan|speech|therapy|counsel\\w*|pull-?out|resource|para|tier"
    "|allerg\\w*|asthma\\w*|epi ?pen|epilep\\w*|diabet\\w*|dyslexi\\w*|dyspraxi\\w*|autis\\w*"
    "|anxi\\w*|deaf|blind|hearing|wheelchair|medical|meds|foster|homeless|behaviou?r\\w*|non-?verbal"
    "|english|spanish|newcomer|twin|boy|girl|male|female|none|null|unknown|tbc|tbd|same"
    "|teacher|staff|aide|student|she|he|they|her|him|them"
)
_FORM = r"\d{1,2}[a-z]{1,3}\d?|y\d{1,2}|#?\d{3,}|\d+(?:[/.-]\d+)+|\S+@\S+"
_SURE = re.compile(rf"{_CODES}|{_FORM}")
_CAPITAL = re.compile(_CAPITALS)
_LIKELY = re.compile(rf"\b(?:{_CODES}|{_WORDS})\b|\d")
_MARKS = "*†‡^+!?~"


def is_tag(text: str, *, beside_a_name: bool = False) -> bool:
    """For what is in brackets. `beside_a_name`, it may be a name, so only a plain tag counts."""
    words = re.split(r"[\s/&+]+", text.replace(".", "").strip())
    if beside_a_name:
        return bool(_SURE.fullmatch(folded(text))) or all(
            _SURE.fullmatch(folded(word)) or _CAPITAL.fullmatch(word) for word in words
        )
    return bool(_LIKELY.search(folded(" ".join(words)))) or any(map(_CAPITAL.fullmatch, words))


def without_tags(text: str, others: int = 0) -> tuple[str, list[str]]:
    """Takes tags off both ends. `others` is how many more words the name has elsewhere."""
    words, tags = [word for each in text.split() if (word := each.strip(_MARKS))], []
    for end in (-1, 0):
        while words and len(words) + others > 1:
            word = words[end]
            # "Priya SEN" has a family name, and "Student 101" needs its number.
            spare = len(words) + others > 2 and not (text.isupper() and _CAPITAL.fullmatch(word))
            if not (
                re.fullmatch(_CODES, folded(word)) or (spare and is_tag(word, beside_a_name=True))
            ):
                break
            tags.append(words.pop(end))
    return " ".join(words), tags
