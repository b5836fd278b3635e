"""What an erasure could not be sure of. Each word waits, unchanged, for someone who may read it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from people.masking.finder import Doubt, Found, replaced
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
    groups: Sequence[Group],
) -> None:
    """`groups` are the student's. A therapy group is named only to its own therapist."""

    def known_to(reader: Staff | None) -> str:
        known = (group for group in groups if not group.is_therapy or group.facilitator == reader)
        return ", ".join(f"{group} ({group.facilitator})" for group in known)

    PossibleMention.objects.bulk_create(
        PossibleMention(
            organisation=organisation,
            request=request,
            reader=each.place.setting.reader,
            source=each.place.source,
            row=str(each.place.row.pk),
            word=each.question.word,
            key=key,
            groups=known_to(each.place.setting.reader),
        )
        for key, each in {each.question.key: each for each in mentions}.items()
    )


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
            for each in names:
                _remove(each)
    PossibleMention.objects.filter(pk__in=[each.mention.pk for each in answered]).delete()
    return bool(answered)


def bring_up_to_date(mentions: QuerySet[PossibleMention]) -> list[Waiting]:
    """Its text may have been deleted, reworded or handed to a colleague since."""
    found = []
    for mention in mentions.select_related("reader"):
        source = SOURCES[mention.source]
        row = source.model.objects.filter(pk=mention.row).first()
        place = row and Place(mention.source, row, source.setting(row))
        texts = place.texts if place else []
        spots = ((text, spot) for text in texts for spot in _spots(mention, place, text))
        if not (first := next(spots, None)):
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


def _spots(mention: PossibleMention, place: Place, text: str) -> Iterator[Found]:
    for match in re.finditer(rf"(?<![A-Za-z]){re.escape(mention.word)}(?![A-Za-z])", text):
        if place.key(text, spot := Found(*match.span(), Doubt.WORD)) == mention.key:
            yield spot


def _remove(waiting: Waiting) -> None:
    if place := waiting.place.afresh():

        def change(text: str) -> str:
            spots = _spots(waiting.mention, waiting.place, text)
            return replaced(text, ((spot, _("[name]")) for spot in spots))

        SOURCES[place.source].rewrite(place.row, change)
