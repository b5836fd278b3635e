"""The one check on free text before it is stored, and the one way to compare it."""

import re
import unicodedata

from django.utils.translation import gettext as _

from people.refusals import Invalid

# Databases and document formats reject these, and pasting from a word processor brings them.
_BREAKS = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
# What keyboards and phones put in place of the plain mark, and letters with no accent to take off.
_PLAIN = str.maketrans("‘’‚ʼʻ`´′“”„«»‐‑‒–—−łøđðıħ", "''''''''" + '"""""' + "------" + "loddih")
_UNSEEN = re.compile(  # accents, Hebrew and Arabic vowels, and marks that take no space
    "[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670"
    "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]"
)


def folded(text: str) -> str:
    """The same for any case, accents, quotation marks, dashes, width or spacing. Never shown."""
    if not text.isascii():  # `translate` is slow, and an erasure reads every line
        letters = unicodedata.normalize("NFKD", text.translate(_PLAIN)).casefold()
        text = unicodedata.normalize("NFC", _UNSEEN.sub("", letters)).translate(_PLAIN)
    return " ".join(text.lower().replace("`", "'").split())


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", _BREAKS.sub("\n", text))


def clean_text(text: str, limit: int, field: str = "text") -> str:
    text = printable(text).strip()
    if len(text) > limit:
        message = _("That is %(length)s characters long. Please shorten it to %(limit)s or fewer.")
        raise Invalid(message % {"length": f"{len(text):,}", "limit": f"{limit:,}"}, field)
    return text


def clean_name(text: str, limit: int, field: str = "name") -> str:
    name = " ".join(clean_text(text, limit, field).split())
    if not name:
        raise Invalid(_("Please give a name."), field)
    return name


def as_number(text: str, digits: int = 18) -> int | None:
    """None for anything but a whole number that a database can hold."""
    return int(text) if text.isdecimal() and len(text) <= digits else None


def replace_all(text: str, phrase: str, instead: str) -> str:
    """Wherever the text holds the phrase, once both are folded."""
    letters = [" " if letter.isspace() else folded(letter) for letter in text]
    places = [at for at, each in enumerate(letters) for _letter in each] + [len(text)]
    pattern = " +".join(re.escape("".join(map(folded, word))) for word in phrase.split())
    for match in reversed(list(re.finditer(pattern or "(?!)", "".join(letters)))):
        text = text[: places[match.start()]] + instead + text[places[match.end()] :]
    return text
