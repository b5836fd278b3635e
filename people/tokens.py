"""API tokens. Only a digest is stored, so a token can be shown just once."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from knox.crypto import hash_token
from knox.models import AuthToken

from people import audit
from people.models import Action, Staff


def tokens_of(actor: Staff) -> QuerySet[AuthToken]:
    tokens: QuerySet[AuthToken] = AuthToken.objects.filter(user=actor).order_by("-created")
    return tokens


def issue_token(actor: Staff) -> tuple[AuthToken, str]:
    record, token = AuthToken.objects.create(user=actor)
    audit.record(actor, Action.TOKEN)
    return record, token


def record_of(actor: Staff, token: str) -> AuthToken | None:
    return tokens_of(actor).filter(digest=hash_token(token)).first()


def revoke_token(actor: Staff, prefix: str) -> None:
    get_object_or_404(tokens_of(actor), token_key=prefix).delete()
    audit.record(actor, Action.TOKEN_REVOKE)
