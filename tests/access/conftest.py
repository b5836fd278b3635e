from smtplib import SMTPDataError

import pytest


@pytest.fixture
def mail_refused(settings, monkeypatch):
    def refuse(*_args):
        raise SMTPDataError(554, b"No")

    settings.MAIL_IS_SET_UP = True
    monkeypatch.setattr("django.core.mail.backends.locmem.EmailBackend.send_messages", refuse)
