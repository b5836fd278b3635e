"""When the database is away or cannot be written to, which is worth trying again."""

from django.db import InterfaceError, InternalError, OperationalError
from django.utils.translation import gettext_lazy as _

OUTAGES = (OperationalError, InterfaceError, InternalError)
SENTENCE = _(
    "Aside can’t reach or write to its database just now. If this goes on, its disk may be full."
)
