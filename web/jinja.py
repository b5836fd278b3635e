from datetime import datetime
from functools import cache, lru_cache
from typing import Any

import segno
from django.conf import settings
from django.contrib.messages import get_messages
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.formats import date_format
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from backups import administration
from debrief import kinds, promises, unnamed
from debrief.models import Debrief
from debrief.reports.formats.direction import marked
from debrief.tallying import caveats, describe_answered, describe_mean
from people import namesakes
from people.services.status import mail_service
from records.safeguarding.escalation import has_lead, unreached_leads
from sessions_app import codes, wording
from sessions_app.concerns import care
from web.constant_calls import ConstantCalls
from web.live.drawing import drawn
from web.navigation import menu_for
from web.unindenting import Unindented


def environment(**options: Any) -> Environment:
    options["undefined"] = StrictUndefined
    env = Environment(
        **options,
        extensions=["jinja2.ext.i18n", ConstantCalls, Unindented],
        trim_blocks=True,
        lstrip_blocks=True,
    )
    env.install_gettext_callables(  # type: ignore[attr-defined]
        translation.gettext, translation.ngettext, newstyle=True
    )
    env.globals.update(_=_gettext, backup_warning=administration.warning)
    env.globals.update(static=cache(static), url=_url, get_messages=get_messages, wording=wording)
    env.globals.update(
        menu_for=menu_for, drawn=drawn, crowd=unnamed.CROWD, has_lead=has_lead, care=care
    )
    env.globals.update(mail_service=mail_service, unreached_leads=unreached_leads)
    env.globals.update(
        kinds=kinds,
        promises=promises,
        describe_answered=describe_answered,
        describe_mean=describe_mean,
        caveats=caveats,
        modes=Debrief.Mode.choices,
    )
    env.filters.update(when=_when, day=date_format, qr=_qr, spaced=codes.spaced, marked=marked)
    env.filters.update(labels=namesakes.labels)
    env.filters.update({name: env.globals[name] for name in ConstantCalls.NAMES})
    return env


def _gettext(text: str, /, **blanks: object) -> Markup:
    """Jinja's own goes through three calls, and a live screen makes dozens on every move."""
    return _translated(text) % blanks if blanks or "%" in text else _translated(text)


@cache  # the site has one language
def _translated(text: str) -> Markup:
    return Markup(translation.gettext(text))


def _url(name: str, *args: object) -> str:
    return reverse(name, settings.PAGE_URLCONF, args)


def _when(moment: datetime, pattern: str = "l j F, H:i") -> str:
    return date_format(timezone.localtime(moment), pattern)


@lru_cache(maxsize=256)
def _qr(text: str) -> Markup:
    return Markup(segno.make_qr(text).svg_inline(omitsize=True, border=3, light="#fff"))
