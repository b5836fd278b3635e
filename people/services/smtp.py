"""Hands one mail to the mail server, or says which problem stopped it."""

import re
import smtplib
import ssl
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.smtp import EmailBackend
from django.core.mail.message import sanitize_address

from people.services.deadlines import Deadline
from people.services.problems import Problem, causes, is_about_a_certificate, oauth_code

MICROSOFT_SCOPE = "https://outlook.office365.com/.default"
START_MAIL_INPUT = 354
LAST_REPLY_SECONDS = 120  # a server may scan a mail before it says that it has taken it


def deliver(address: str, subject: str, body: str) -> None:
    try:
        sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8")
    except ValueError as error:
        raise Problem("sender") from error
    connection = get_connection()
    try:
        try:
            connection.open()
        except (OSError, ValueError) as error:  # every SMTP error is an OSError
            raise Problem(_while_connecting(error), _code(error)) from error
        headers = {"Auto-Submitted": "auto-generated"}  # so that no out-of-office reply comes back
        try:
            EmailMessage(subject, body, to=[address], connection=connection, headers=headers).send()
        except (OSError, ValueError) as error:
            raise _while_sending(error) from error
    finally:
        with suppress(OSError):  # a mail that was taken stays taken, however the server hangs up
            connection.close()


def _while_connecting(error: Exception) -> str:
    if is_about_a_certificate(error):
        return "certificate"
    if any(isinstance(cause, TimeoutError) for cause in causes(error)):
        return "silent"
    if isinstance(error, smtplib.SMTPAuthenticationError | UnicodeEncodeError):
        return "mailbox" if settings.EMAIL_OAUTH else "login"
    if isinstance(error, smtplib.SMTPResponseException | smtplib.SMTPServerDisconnected):
        return "busy"
    return (
        "encryption" if isinstance(error, smtplib.SMTPException | ssl.SSLError) else "unreachable"
    )


def _while_sending(error: Exception) -> Problem:
    code = _code(error)
    if isinstance(error, _Unconfirmed):
        return Problem("unconfirmed")
    if isinstance(error, smtplib.SMTPSenderRefused | smtplib.SMTPHeloError):
        return Problem("sender" if code.startswith("5") else "busy", code)
    if isinstance(error, ValueError):  # an address that SMTP has no way to write
        return Problem("recipient", final=True)
    if code.startswith("5"):
        refused = "recipient" if isinstance(error, smtplib.SMTPRecipientsRefused) else "message"
        return Problem(refused, code, final=True)
    return Problem("deferred" if code else "interrupted", code)


def _code(error: Exception) -> str:
    """Such as "550 5.1.1", which whoever runs the mail server can look up."""
    reply: tuple[int, bytes | str] = (0, "")
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        (reply,) = error.recipients.values()
    elif isinstance(error, smtplib.SMTPResponseException):
        reply = error.smtp_code, error.smtp_error
    words = reply[1] if isinstance(reply[1], str) else reply[1].decode("latin-1")
    found = re.match(r"[45]\d\d( [45]\.\d{1,3}\.\d{1,3}\b)?", f"{reply[0]} {words}")
    return found[0] if found else ""


class _Unconfirmed(smtplib.SMTPServerDisconnected):
    """The server had the whole mail, so another try may deliver a second copy."""


class _Impatient(smtplib.SMTP):
    last_code = 0

    def getreply(self) -> tuple[int, bytes]:
        assert self.sock
        has_the_mail, self.last_code = self.last_code == START_MAIL_INPUT, 0
        seconds = LAST_REPLY_SECONDS if has_the_mail else self.timeout
        self.sock.settimeout(seconds)
        try:
            with Deadline(seconds) as deadline:
                deadline.watch(self.sock)
                reply = super().getreply()
        except (TimeoutError, smtplib.SMTPServerDisconnected) as error:
            self.close()
            raise (_Unconfirmed if has_the_mail else smtplib.SMTPServerDisconnected)() from error
        self.last_code = reply[0]
        return reply


class _ImpatientOverTLS(_Impatient, smtplib.SMTP_SSL):
    pass


class Backend(EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _ImpatientOverTLS if self.use_ssl else _Impatient


class OAuthBackend(Backend):
    """Signs in with an application's token, by OAuth 2's client credentials and XOAUTH2."""

    tokens: dict[Any, Any] = {}

    def open(self) -> bool | None:
        if self.connection:
            return False
        application = settings.EMAIL_OAUTH
        token = self.tokens.pop(application, None)  # it is put back only if it works
        if token is None or token.is_expired() is not False:
            token = _new_token(*application)
        opened = super().open()
        assert self.connection
        proof = f"user={self.username}\1auth=Bearer {token['access_token']}\1\1"
        self.connection.ehlo_or_helo_if_needed()
        # On a line of its own, since Microsoft's tokens are longer than a command may be.
        self.connection.auth("XOAUTH2", lambda _=None: proof, initial_response_ok=False)
        self.tokens[application] = token
        return opened


def _new_token(url: str, client_id: str, secret: str) -> Any:
    from people.services.oauth import Session  # slow to load, seldom needed

    try:
        with Session(
            client_id,
            secret,
            scope=MICROSOFT_SCOPE,
            token_endpoint_auth_method="client_secret_post",
            default_timeout=settings.EMAIL_TIMEOUT,
        ) as session:
            token = session.fetch_token(url, grant_type="client_credentials")
            token["access_token"].encode("ascii")
    except Exception as error:  # an odd answer can fail in any way
        raise Problem("token", oauth_code(error)) from error
    return token
