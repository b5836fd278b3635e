"""Puts other words in place of names, and keeps a list of the words that a person must decide."""

from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from people.masking.finder import Doubt, Finder, Found, overlaps, phrase, replaced
from people.models import NameDecision, Organisation

# A decision holds for the same phrase in the same kind of text, and in no other.
SAID, WRITTEN, GOAL = "said", "written", "goal"
_REACH, _SHOWN = 2, 70


class Question(NamedTuple):
    """Does this word name a student who must not be named here?"""

    key: str
    where: str
    before: str
    word: str
    after: str
    certain: bool = False
    answer: bool | None = None

    @classmethod
    def about(cls, text: str, found: Found, key: str, where: str) -> "Question":
        before, after = text[: found.start], text[found.end :]
        return cls(
            key,
            where,
            before if len(before) <= _SHOWN else "…" + before[-_SHOWN:].partition(" ")[2],
            text[found.start : found.end],
            after if len(after) <= _SHOWN else after[:_SHOWN].rpartition(" ")[0] + "…",
            found.doubt is None,
        )


class Mask:
    """For one member of staff's records, and at most one student whose own name is to stay."""

    def __init__(
        self,
        finder: Finder,
        keeper: int,
        *,
        therapy: bool,
        about: UUID | None = None,
        instead: str = "",
    ) -> None:
        self.finder, self.keeper, self.therapy, self.about = finder, keeper, therapy, about
        self.instead = instead or _("[name]")
        self.questions: dict[str, Question] = {}
        self.where = ""
        self.leaving = False  # whether even a draft holds back what is in doubt

    def __call__(self, text: str, scope: str = SAID) -> str:
        """For text that may leave. A word that is still in doubt is held back."""
        return self._masked(text, scope, leaving=True)

    def for_student(self, student: UUID, finder: Finder) -> "Mask":
        """One of many for the same records, which share what has been looked up."""
        mask = Mask(finder, self.keeper, therapy=self.therapy, about=student, instead=self.instead)
        mask._maybe_erased, mask._decided = self._maybe_erased, self._decided
        return mask

    def draft(self, text: str, scope: str = SAID) -> str:
        """For the person who is to decide. A word that is still in doubt stays as it was typed."""
        return self._masked(text, scope, leaving=self.leaving)

    def own_words(self, text: str) -> str:
        """For words that someone is about to sign, where even a certain name is put to them."""
        return self._masked(text, WRITTEN, leaving=self.leaving, ask_always=True)

    def wording(self, text: str, parts: Container[str]) -> str:
        """For Aside's own words, where a word that is also a name is one only as a part's name."""
        names = (
            found
            for found in self._find(text)
            if found.doubt is not Doubt.WORD or text[found.start : found.end] in parts
        )
        return replaced(text, ((found, self.instead) for found in names))

    def vouch_for(self, texts: Iterable[str], scope: str) -> None:
        """Records that whatever is left in these has been checked."""
        found = ((text, each) for text in texts for each in self._find(text))
        self._store({self._key(text, each, scope): False for text, each in found})

    def decide(self, answers: Mapping[str, bool]) -> bool:
        """Takes those that answer its own questions, and says whether any was new."""
        asked = (self.questions[key] for key in answers.keys() & self.questions.keys())
        new = {each.key: answers[each.key] for each in asked if each.answer != answers[each.key]}
        self._store(new)
        self.questions |= {key: self.questions[key]._replace(answer=new[key]) for key in new}
        return bool(new)

    @property
    def waiting(self) -> list[Question]:
        return [question for question in self.questions.values() if question.answer is None]

    def _store(self, answers: Mapping[str, bool]) -> None:
        NameDecision.objects.bulk_create(
            (NameDecision(keeper_id=self.keeper, key=k, is_name=v) for k, v in answers.items()),
            update_conflicts=True,
            unique_fields=["keeper", "key"],
            update_fields=["is_name"],
        )
        self._decided.update(answers)

    def _find(self, text: str, *, adult: bool = False) -> list[Found]:
        found = self.finder.find(text, adult=adult)
        erased = self._maybe_erased.find(text, adult=adult) if self._maybe_erased else []
        return sorted([*found, *(each.in_doubt for each in erased if not overlaps(each, found))])

    def _masked(self, text: str, scope: str, *, leaving: bool, ask_always: bool = False) -> str:
        changes, meanwhile = [], _("[name?]") if leaving else None
        for found in self._find(text, adult=scope != SAID):
            key = self._key(text, found, scope)
            is_name = self._decided.get(key)
            if found.doubt or ask_always:
                question = Question.about(text, found, key, self.where)._replace(answer=is_name)
                self.questions.setdefault(key, question)
            elif is_name is None:
                is_name = True
            if instead := meanwhile if is_name is None else is_name and self.instead:
                changes.append((found, instead))
        return replaced(text, changes)

    def _key(self, text: str, found: Found, scope: str) -> str:
        # A word is a name or not for everyone, but whose it is depends on whose file this is.
        shared = found.doubt is Doubt.WORD or scope not in (SAID, WRITTEN, GOAL)
        return key_for(self.therapy, scope, shared or self.about, phrase(text, found, _REACH))

    @cached_property
    def _maybe_erased(self) -> Finder | None:
        """An erased student is on no list, so their name is known only by the words that wait."""
        waiting = Organisation.objects.filter(possible_mentions__reader=self.keeper)
        words = set(waiting.values_list("possible_mentions__word"))
        return Finder(words) if words else None

    @cached_property
    def _decided(self) -> dict[str, bool]:
        return dict(NameDecision.objects.filter(keeper=self.keeper).values_list("key", "is_name"))


def key_for(*facts: object) -> str:
    return salted_hmac("name", "\n".join(map(str, facts)), algorithm="sha256").hexdigest()[:32]
