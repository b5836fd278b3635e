"""Whether other devices may reach this server, and the address that they should use."""

from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.translation import gettext as _

from people.models import Staff
from people.refusals import Refused
from sessions_app import fanout
from sessions_app.access import check_staff
from sessions_app.actors import Actor
from sessions_app.models import LIVE, Session

# Adapters that containers, virtual machines and VPNs add; a classroom is not on them.
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "tun",
    "utun",
    "wg",
    "virtual",
    "vmware",
    "hyper-v",
)


def _marker() -> Path:
    return Path(settings.DATA_FOLDER) / "network-open"


def is_open() -> bool:
    return _marker().exists()


def set_open(actor: Actor, opened: bool) -> None:
    """The server watches the marker, and listens on the network only while it is there."""
    check_staff(actor)
    if isinstance(actor, Staff) and settings.PUBLIC_URL:  # it may serve other organisations too
        raise Refused(_("Students already reach Aside at its public address."), "public")
    if opened:
        _marker().touch()
    else:
        _marker().unlink(missing_ok=True)
    for session_id in Session.objects.filter(stage__in=LIVE).values_list("pk", flat=True):
        fanout.announce(session_id)


def is_our_host(request: HttpRequest) -> bool:
    """Any IP address will do, as a laptop's changes. An unknown name could be DNS rebinding."""
    host = _host(request)
    return host in ("localhost", urlsplit(settings.PUBLIC_URL).hostname) or bool(_ip(host))


def is_private(request: HttpRequest) -> bool:
    """Whether passwords and records may travel this way: over HTTPS, or within this computer."""
    ends = (_host(request), request.META.get("REMOTE_ADDR", ""))
    return request.is_secure() or all(
        end == "localhost" or bool((ip := _ip(end)) and ip.is_loopback) for end in ends
    )


def _host(request: HttpRequest) -> str:
    return split_domain_port(request.get_host())[0]


def _ip(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host.strip("[]"))
    except ValueError:
        return None


def addresses() -> list[str]:
    """Where students can reach this server, likeliest first. Empty if they cannot."""
    if settings.PUBLIC_URL:
        return [settings.PUBLIC_URL]
    if not is_open():
        return []
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), ip)
        for adapter in ifaddr.get_adapters()
        for ip in (IPv4Address(entry.ip) for entry in adapter.ips if entry.is_IPv4)
        if not (ip.is_loopback or ip.is_link_local)
    ]
    return [f"http://{ip}:{settings.PORT}" for _virtual, ip in sorted(found)]
