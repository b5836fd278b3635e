"""A packet's way out: previewed by a person, redacted, released and logged."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

import msgspec
from celery import shared_task
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from debrief.reports.filenames import file_name
from debrief.reports.formats import RENDERERS
from debrief.reports.packing import pack, unpack
from people.models import Action, Staff
from people.refusals import Invalid, Refused
from people.text import clean_name
from records.files import Made
from records.models import Disclosure, RecordsRequest
from records.oversight import requesting
from records.oversight.packets import Packet, build_packet
from records.oversight.requesting import Kind

MOST_REDACTIONS, REDACTION_LIMIT = 100, 500
KEPT_FOR = timedelta(days=30)


def preview(actor: Staff, request_id: UUID) -> Packet:
    """Emergency access reads the same packet, and can never release it."""
    request = requesting.get_settled(actor, request_id, Kind.COPY, Kind.EMERGENCY)
    packet = current_packet(request)
    RecordsRequest.objects.filter(pk=request_id).update(previewed=f"{actor.pk}:{_digest(packet)}")
    requesting.record(actor, Action.PACKET_READ, request)
    return packet


def current_packet(request: RecordsRequest) -> Packet:
    """It also notes whom the packet waits for, so that their Today page can tell them."""
    packet = build_packet(request)
    if packet.waits_for != request.waits_for:
        request.waits_for = packet.waits_for
        request.save(update_fields=["waits_for"])
    return packet


def redact(
    actor: Staff, request_id: UUID, *, redactions: Sequence[str], left_out: Sequence[str]
) -> RecordsRequest:
    request = requesting.get_settled(actor, request_id, Kind.COPY)
    if len(redactions) > MOST_REDACTIONS:
        raise Invalid(_("Give up to %d phrases.") % MOST_REDACTIONS, "redactions")
    request.redactions = [*{clean_name(p, REDACTION_LIMIT, "redactions"): 0 for p in redactions}]
    packet = build_packet(request)
    if packet.unused:  # or a typing slip would let the words out
        message = _("“%s” isn’t in the packet. Copy the words exactly.") % packet.unused[0]
        raise Invalid(message, "redactions")
    request.left_out = [part.key for part in packet.parts if part.key in left_out]
    request.save(update_fields=["redactions", "left_out"])
    requesting.record(actor, Action.REQUEST_CHANGE, request)
    return request


def release(
    actor: Staff, request_id: UUID, *, recipient: str, keep_hold: bool = False
) -> Disclosure:
    recipient = clean_name(recipient, 200, "recipient")
    request = requesting.get_settled(actor, request_id, Kind.COPY)
    packet = build_packet(request)
    if waiting := len({each.key for mask in packet.masks for each in mask.waiting}):
        message = ngettext(
            "%d word may name another student. It must be decided, or its part left out.",
            "%d words may name another student. Each must be decided, or its part left out.",
            waiting,
        )
        raise Refused(message % waiting, "names")
    if packet.unused:  # a name in it has been decided since, say
        message = _("You took out “%s”, but those words have changed. Copy them as they now stand.")
        raise Refused(message % packet.unused[0], "redactions")
    if request.previewed != f"{actor.pk}:{_digest(packet)}":
        message = _("You haven’t previewed the packet as it now stands. Read it, then release it.")
        raise Refused(message, "unseen")
    with transaction.atomic():
        requesting.close(actor, request_id, keep_hold=keep_hold)
        RecordsRequest.objects.filter(pk=request_id).update(name=packet.document.title)
        requesting.record(actor, Action.RELEASE, request)
        return Disclosure.objects.create(
            request_id=request_id,
            released_by=actor,
            recipient=recipient,
            digest=_digest(packet),
            content=pack(packet.document),
        )


def disclosures(actor: Staff) -> QuerySet[Disclosure]:
    released = Disclosure.objects.filter(request__in=requesting.requests_of(actor))
    return released.select_related("request", "released_by").defer("content")


def packet_file(actor: Staff, request_id: UUID, format: str) -> Made:
    disclosure = get_object_or_404(disclosures(actor), request=request_id)
    if format not in ("pdf", "docx"):
        raise Http404
    if not disclosure.content:
        raise Refused(_("This packet is no longer kept. Open a new request."), "expired")
    requesting.record(actor, Action.PACKET_EXPORT, disclosure.request)
    document = unpack(disclosure.content)
    name = file_name(format, document.day, _("records"), document.title)
    return Made(name, RENDERERS[format](document))


@shared_task
def discard_old_packets() -> None:
    old = Disclosure.objects.filter(released_at__lt=timezone.now() - KEPT_FOR)
    old.exclude(content=b"").update(content=b"")


def _digest(packet: Packet) -> str:
    return hashlib.sha256(msgspec.json.encode(packet.document.blocks)).hexdigest()
