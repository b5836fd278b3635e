"""Reads EMAIL_URL, REDIS_URL and DATABASE_URL. No error here quotes one, as it holds a password."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

EXAMPLES = {
    "EMAIL": "smtp+tls://user@host:587",
    "REDIS": "redis://host:6379",
    "DATABASE": "postgresql://user@host/name",
}
SCHEMES: dict[str, Collection[str]] = {
    "EMAIL": environ.Env.EMAIL_SCHEMES,
    "REDIS": ("redis", "rediss"),
    "DATABASE": ("postgres", "postgresql"),
}


class Application(NamedTuple):
    token_url: str
    client_id: str
    secret: str


def service_url(variables: Mapping[str, str], service: str) -> str:
    """With its password escaped, whether that was in the URL or in a variable of its own."""
    if not (url := variables.get(f"{service}_URL", "").strip()):
        return ""
    scheme, _, rest = url.partition("://")
    credentials, _, place = rest.rpartition("@")
    user, _, password = credentials.partition(":")
    user, password = quote(user, safe="%"), quote(password, safe="%")
    password = quote(variables.get(f"{service}_PASSWORD", ""), safe="") or password
    # That @ may belong to an option, and what follows it is then no host to send a password to.
    is_ambiguous = re.search(r"\?.*=", credentials)
    if scheme not in SCHEMES[service] or is_ambiguous or not _has_sound_ports(place):
        raise ImproperlyConfigured(
            f"{service}_URL isn’t an address that Aside can read. Write it as {EXAMPLES[service]}, "
            f"and put the password, just as it is, in {service}_PASSWORD."
        )
    login = f"{user}:{password}@" if password else f"{user}@" if user else ""
    return f"{scheme}://{login}{place}"


def _has_sound_ports(place: str) -> bool:
    try:
        for host in re.split("[/?]", place)[0].split(","):  # PostgreSQL may have several
            _ = urlsplit(f"//{host}").port
    except ValueError:
        return False
    return True


def mail_settings(variables: Mapping[str, str]) -> dict[str, Any]:
    if not (url := service_url(variables, "EMAIL")):
        return {}
    found: dict[str, Any] = environ.Env.email_url_config(url)
    if url.startswith("smtp"):
        found["EMAIL_BACKEND"] = "people.services.smtp.Backend"
        if not found["EMAIL_HOST"]:
            raise ImproperlyConfigured(f"EMAIL_URL needs a host, as in {EXAMPLES['EMAIL']}.")
    application = Application(
        *(
            variables.get(f"EMAIL_{name}", "")
            for name in ("TOKEN_URL", "CLIENT_ID", "CLIENT_SECRET")
        )
    )
    if not any(application):
        return found
    is_encrypted = found.get("EMAIL_USE_TLS") or found.get("EMAIL_USE_SSL")
    is_https = application.token_url.startswith("https://")
    if not (all(application) and is_https and is_encrypted and found["EMAIL_HOST_USER"]):
        raise ImproperlyConfigured(
            "To send mail with OAuth, set EMAIL_CLIENT_ID, EMAIL_CLIENT_SECRET and an https:// "
            "EMAIL_TOKEN_URL, and write EMAIL_URL as smtp+tls://mailbox@your.domain@host:587."
        )
    return found | {
        "EMAIL_BACKEND": "people.services.smtp.OAuthBackend",
        "EMAIL_HOST_PASSWORD": "",
        "EMAIL_OAUTH": application,
    }
