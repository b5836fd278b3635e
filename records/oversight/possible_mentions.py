"""What an erasure could not be sure of. Each word waits, unchanged, for someone who may read it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from people.masking.finder import Finder, Found, occurrences, overlaps, replaced
from people.masking.masks import Question, key_for
from people.models import Group, Organisation, Role, Staff
from records.models import PossibleMention, RecordsRequest
from records.oversight import clearing
from records.oversight.mentions import Mention, Place
from records.oversight.places import SOURCES


class Waiting(NamedTuple):
    mention: PossibleMention
    place: Place
    question: Question


def keep(
    organisation: Organisation,
    request: RecordsRequest | None,
    mentions: Iterable[Mention],
    groups: Collection[Group],
) -> None:
    """`groups` are the student's."""
    PossibleMention.objects.bulk_create(
        PossibleMention(
            organisation=organisation,
            request=request,
            reader=each.place.setting.reader,
            source=each.place.source,
            row=str(each.place.row.pk),
            word=each.question.word,
            key=key,
            groups=" ".join(sorted(str(group.pk) for group in groups)),
        )
        for key, each in {each.question.key: each for each in mentions}.items()
    )


def follow(source: str, rows: Iterable[Model], new: Model) -> None:
    """A word that waits in those rows waits in a new one that was made from them, too."""
    for mention in PossibleMention.objects.filter(source=source, row__in=[str(r.pk) for r in rows]):
        mention.pk, mention.row = None, str(new.pk)
        mention.save()


def given_to(actor: Staff) -> QuerySet[PossibleMention]:
    theirs = Q(reader=actor) | Q(reader=None) if actor.holds(Role.ADMIN) else Q(reader=actor)
    return PossibleMention.objects.filter(theirs, organisation=actor.organisation_id)


def waiting_for(actor: Staff) -> list[Waiting]:
    found = bring_up_to_date(given_to(actor))
    return [each for each in found if each.mention.reader in (None, actor)]


def readers_of(request: RecordsRequest) -> Counter[str]:
    """Who has yet to decide, and how many words."""
    found = bring_up_to_date(request.possible_mentions.all())
    asked = {(each.mention.reader, each.question.key) for each in found}
    return Counter(sorted(str(reader or _("Any admin")) for reader, _key in asked))


def decide(actor: Staff, answers: Mapping[str, bool]) -> bool:
    answered = [each for each in waiting_for(actor) if each.question.key in answers]
    names = [each for each in answered if answers[each.question.key]]
    if names:
        sessions = {session.pk for each in names for session in each.place.setting.sessions}
        with clearing.rewriting(actor.organisation, sessions):
            by_row = defaultdict(list)
            for each in names:
                by_row[each.mention.source, each.mention.row].append(each)
            for together in by_row.values():
                _remove(together)
    PossibleMention.objects.filter(pk__in=[each.mention.pk for each in answered]).delete()
    return bool(answered)


def bring_up_to_date(mentions: QuerySet[PossibleMention]) -> list[Waiting]:
    """Its text may have been deleted, reworded or handed to a colleague since."""
    found, listed = [], list(mentions.select_related("reader"))
    old = {mention.pk for mention in listed}
    for mention in listed:  # which grows
        source = SOURCES[mention.source]
        row = source.model.objects.filter(pk=mention.row).first()
        place = row and Place(mention.source, row, source.setting(row))
        texts = place.texts if place else []
        spots = ((text, spot) for text in texts for spot in _spots(mention, place, text))
        if not (first := next(spots, None)):
            listed += _found_again(mention, place) if place and mention.pk in old else []
            mention.delete()
            continue
        if mention.reader != place.setting.reader:
            mention.reader = place.setting.reader
            mention.save(update_fields=["reader"])
        question = Question.about(*first, "", place.setting.where)
        # The same words in many notes are asked about once.
        key = key_for(mention.request_id, question.before, question.word, question.after)
        found.append(Waiting(mention, place, question._replace(key=key)))
    return found


def _found_again(lost: PossibleMention, place: Place) -> list[PossibleMention]:
    """The word may still be there, between other neighbours."""
    finder = Finder([(lost.word,)])
    words = {
        place.key(text, found): text[found.start : found.end]
        for text in place.texts
        for found in finder.find(text)
    }
    known = PossibleMention.objects.filter(source=lost.source, row=lost.row, request=lost.request)
    for key in known.values_list("key", flat=True):
        words.pop(key, None)
    made = []
    for key, word in words.items():
        made.append(mention := copy(lost))
        mention.pk, mention.key, mention.word = None, key, word
        mention.save()
    return made


def _spots(mention: PossibleMention, place: Place, text: str) -> Iterator[Found]:
    spots = occurrences(text, mention.word)
    return (spot for spot in spots if place.key(text, spot) == mention.key)


def _remove(names: Sequence[Waiting]) -> None:
    """All of one row's at once, since each is known by its neighbours."""

    def change(text: str) -> str:
        spots: list[Found] = []
        for each in sorted(names, key=lambda each: -len(each.mention.word)):
            spots += [s for s in _spots(each.mention, each.place, text) if not overlaps(s, spots)]
        return replaced(text, ((spot, _("[name]")) for spot in spots))

    if place := names[0].place.afresh():
        SOURCES[place.source].rewrite(place.row, change)
