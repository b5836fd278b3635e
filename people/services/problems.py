"""What can go wrong with an outside service, and what to do about each.

A service's own words are never kept, logged or shown, since they can quote an address or a secret.
"""

import logging
import re
import ssl
from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

logger = logging.getLogger(__name__)

MAIL = {
    "unreachable": _(
        "Aside can’t connect to the mail server. Check the host and port in EMAIL_URL, and that "
        "your firewall lets it through."
    ),
    "silent": _(
        "The mail server didn’t answer in time. If this goes on, check that EMAIL_URL starts with "
        "smtp+tls for port 587, or smtp+ssl for port 465."
    ),
    "certificate": _(
        "The mail server’s certificate can’t be trusted, so Aside sent it nothing. Check that the "
        "host in EMAIL_URL is the name on the certificate, and that it hasn’t expired."
    ),
    "encryption": _(
        "The mail server doesn’t offer the encryption or the sign-in that Aside asked for. Start "
        "EMAIL_URL with smtp+tls for port 587, or smtp+ssl for port 465."
    ),
    "login": _(
        "The mail server refused Aside’s user name or password. Check EMAIL_URL and "
        "EMAIL_PASSWORD. Microsoft 365 is ending passwords for this, so there set EMAIL_CLIENT_ID."
    ),
    "token": _(
        "Microsoft wouldn’t give Aside a token for sending mail. Check EMAIL_TOKEN_URL and "
        "EMAIL_CLIENT_ID, and that EMAIL_CLIENT_SECRET hasn’t expired."
    ),
    "mailbox": _(
        "The mail server refused Aside’s token. Check that the application has the SMTP.SendAsApp "
        "permission, and access to the mailbox that EMAIL_URL names."
    ),
    "sender": _(
        "The mail server won’t send from Aside’s address. Set ASIDE_FROM_EMAIL to one that its "
        "account may use, and check that EMAIL_URL has a user name."
    ),
    "busy": _("The mail server is turning Aside away. If this goes on, ask whoever runs it."),
    "recipient": _(
        "The mail server refused this address. Check its spelling. If it is right, ask whoever "
        "runs the mail server whether Aside may send there."
    ),
    "message": _(
        "The mail server refused this mail, perhaps as spam, or because Aside may not send from "
        "the address in ASIDE_FROM_EMAIL. Ask whoever runs it."
    ),
    "deferred": _("The mail server put this mail off. Its mailbox may be full."),
    "interrupted": _("The mail server stopped answering part of the way through this mail."),
    "unconfirmed": _(
        "The mail server was given this mail, and never said whether it took it. It may have "
        "arrived."
    ),
    "late": _("Aside wasn’t running, or couldn’t get to this mail, until it was too late."),
    "fault": _("This mail couldn’t be written, because of a fault in Aside. Its log has more."),
}
# These would stop any mail, to anyone.
OF_THE_SERVER = (
    "unreachable", "silent", "certificate", "encryption", "login", "token", "mailbox", "sender",
    "busy",
)  # fmt: skip
SIGN_IN = {
    "unreachable": _(
        "Aside couldn’t connect to the provider, or got no answer in time. Check that this server "
        "can reach the internet."
    ),
    "certificate": _(
        "The provider’s certificate couldn’t be trusted. If a web filter opens HTTPS, have it "
        "leave the provider alone."
    ),
    "answer": _(
        "The provider’s answer wasn’t one that Aside understands. Check the issuer’s address, and "
        "that a web filter isn’t answering in its place."
    ),
    "client": _(
        "The provider refused Aside’s client id or secret. A secret can expire, so make a new one "
        "if need be."
    ),
    "denied": _(
        "The person cancelled, or the provider didn’t let them through. If it happens to "
        "everyone, allow Aside in the provider’s admin pages."
    ),
    "refused": _(
        "The provider refused the sign-in. If it happens again, check the redirect address that "
        "is registered there."
    ),
    "token": _(
        "The provider’s proof of who signed in didn’t pass Aside’s checks. Check this server’s "
        "clock and, for Microsoft, that the issuer names your own tenant."
    ),
    "unvouched": _(
        "The provider didn’t vouch for the person’s address. Google does so only for Gmail and "
        "Workspace, and Microsoft only with the email and xms_edov claims. They can sign in with "
        "their password, and connect the account in Settings."
    ),
    "unknown": _(
        "The account belongs to nobody here. They may have chosen the wrong one, be deactivated, "
        "or have yet to accept their invitation."
    ),
}
REDIS = {
    "unreachable": _("Aside can’t connect to Redis. Check that it is running, and REDIS_URL."),
    "silent": _("Redis isn’t answering in time. Check its machine, or restart it."),
    "certificate": _(
        "Redis’s certificate can’t be trusted. Check the host in REDIS_URL, or add your own "
        "authority’s file to it as ?ssl_ca_certs=FILE."
    ),
    "login": _("Redis refused Aside’s password. Check REDIS_URL and REDIS_PASSWORD."),
    "refused": _("Redis is refusing commands. It may be out of memory, or a read-only replica."),
}


class Problem(Exception):
    """`name` is a key of one of the tables above. A `final` one is not worth another try."""

    def __init__(self, name: str, code: str = "", *, final: bool = False) -> None:
        super().__init__(name)
        self.name, self.code, self.final = name, code, final

    def log(self, service: str) -> None:
        facts = {"service": service, "problem": self.name, "code": self.code}
        logger.warning("An outside service failed", extra={"outside": facts})


def causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def is_about_a_certificate(error: BaseException) -> bool:
    return any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes(error))


def oauth_code(error: BaseException) -> str:
    """Microsoft's number, or else a standard name. Anyone can put other words in an error."""
    known = (
        r"access_denied|server_error|temporarily_unavailable|(?:unauthorized|invalid)_client"
        r"|invalid_(?:request|grant|scope|claim)|(?:login|consent|interaction)_required"
        r"|admin_policy_enforced|org_internal|redirect_uri_mismatch|expired_token|bad_signature"
    )
    found = re.search(r"AADSTS\d{1,9}", str(error)) or re.match(known, str(error))
    return found[0] if found else ""
