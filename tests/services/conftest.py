import pytest

from aside.service_urls import mail_settings
from tests.services.servers import AUTHORITY, USER, MailServer


@pytest.fixture
def trusted(tmp_path, monkeypatch):
    """The file of the authority that the local servers' certificates come from."""
    path = tmp_path / "authority.pem"
    AUTHORITY.cert_pem.write_to_path(path)
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
        monkeypatch.setenv(name, str(path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return path


@pytest.fixture
def use_mail(settings, trusted):
    def configure(url, **variables):
        usual = {"EMAIL_USE_TLS": False, "EMAIL_USE_SSL": False, "MAIL_IS_SET_UP": True}
        found = mail_settings({"EMAIL_URL": url, **variables})
        for name, value in (usual | found | {"DEFAULT_FROM_EMAIL": USER}).items():
            setattr(settings, name, value)

    return configure


@pytest.fixture
def server(use_mail):
    with MailServer() as running:
        use_mail(running.url)
        yield running
