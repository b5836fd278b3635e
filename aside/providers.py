"""Single sign-on, from the environment. A provider is on once it has a client id."""

from typing import NamedTuple

import environ


class Provider(NamedTuple):
    label: str
    issuer: str
    client_id: str
    secret: str


def single_sign_on(env: environ.Env) -> dict[str, Provider]:
    # Microsoft's issuer names a tenant, so it has no default, and only that tenant can sign in.
    issuers = {"Google": "https://accounts.google.com", "Microsoft": env.NOTSET}
    return {
        label.lower(): Provider(
            label,
            env.str(f"{prefix}_ISSUER", default=issuer).rstrip("/"),
            env.str(f"{prefix}_CLIENT_ID"),
            env.str(f"{prefix}_SECRET"),
        )
        for label, issuer in issuers.items()
        if f"{(prefix := f'ASIDE_{label.upper()}')}_CLIENT_ID" in env
    }
