"""Against a real SMTP server, with real certificates."""

import pytest
import trustme

from aside.logs import Json
from benchmarks.services import free_port
from people.services import outbox, status
from tests.services.servers import (
    USER,
    EndlessServer,
    MailServer,
    TokenServer,
    certified,
    silent_server,
)

TOKEN = "sample" * 100  # longer than an SMTP command may be


def tried(admin):
    mail = status.send_test(admin)
    outbox.send_due()
    mail.refresh_from_db()
    return mail.problem or mail.status


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_mail_goes_over_tls_with_a_password_full_of_punctuation(admin, use_mail, scheme):
    with MailServer(scheme) as server:
        use_mail(server.url)
        assert tried(admin) == "sent"
    assert [(each["From"], each["To"]) for each in server.mail] == [(USER, admin.email)]


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
@pytest.mark.parametrize("wrong", [{"host": "other.example"}, {"authority": trustme.CA()}])
def test_a_bad_certificate_gets_no_password_and_no_mail(admin, use_mail, scheme, wrong):
    with MailServer(scheme, certified(**wrong)) as server:
        use_mail(server.url)
        assert tried(admin) == "certificate"
    assert (server.logins, server.mail) == (0, [])


@pytest.mark.parametrize(("offered", "asked"), [("smtp", "smtp+tls"), ("smtp+tls", "smtp+ssl")])
def test_it_never_falls_back_on_plain_text(admin, use_mail, offered, asked):
    with MailServer(offered) as server:
        use_mail(server.url.replace(offered, asked))
        assert tried(admin) == "encryption"
    assert (server.logins, server.mail) == (0, [])


def test_a_server_that_is_away_or_silent_or_dislikes_the_sender(admin, server, use_mail, settings):
    settings.DEFAULT_FROM_EMAIL = "other@example.org"
    assert tried(admin) == "sender"
    use_mail(f"smtp+tls://127.0.0.1:{free_port()}")
    assert tried(admin) == "unreachable"
    with silent_server() as silent:
        use_mail(f"smtp+tls://127.0.0.1:{silent.getsockname()[1]}")
        settings.EMAIL_TIMEOUT = 0.1
        assert tried(admin) == "silent"


def test_a_reply_that_never_ends_is_cut_off(admin, use_mail, settings):
    with EndlessServer() as endless:
        use_mail(f"smtp+tls://127.0.0.1:{endless.port}")
        settings.EMAIL_TIMEOUT = 0.6
        assert tried(admin) == "silent"


def test_a_refused_password_is_explained_and_shown_nowhere(admin, server, browser_of, api, caplog):
    server.password = "another"  # and its refusal quotes the one that it was given
    client = browser_of(admin)
    assert "Not sent yet" in client.post("/services/mail/test/", follow=True).text
    outbox.send_due()
    page, listed = client.get("/services/").text, api(admin).get("/api/v1/services/")
    log = "".join(Json().format(each) for each in caplog.records if each.name != "mail.log")
    assert "refused Aside’s user name or password" in page
    assert (listed.json()[0]["state"], listed.json()[0]["code"]) == ("failing", "535 5.7.8")
    assert '"service": "mail", "problem": "login", "code": "535 5.7.8"' in log
    assert "s3cret" not in page + log + listed.text + api(admin).get("/api/v1/mail/").text
    assert "can’t send mail" in client.get("/people/").text


@pytest.fixture
def microsoft(server, use_mail):
    with TokenServer(TOKEN) as tokens:
        server.token = TOKEN
        use_mail(
            f"smtp+tls://{USER}@127.0.0.1:{server.port}",
            EMAIL_TOKEN_URL=tokens.url,
            EMAIL_CLIENT_ID="aside",
            EMAIL_CLIENT_SECRET="a~sample.secret",
        )
        yield tokens


def test_with_oauth_one_token_serves_until_it_expires(admin, server, microsoft, wait):
    assert [tried(admin), tried(admin)] == ["sent", "sent"]
    assert microsoft.asked == [
        {
            "grant_type": "client_credentials",
            "client_id": "aside",
            "client_secret": "a~sample.secret",
            "scope": "https://outlook.office365.com/.default",
        }
    ]
    wait(3600)
    assert (tried(admin), len(microsoft.asked), len(server.mail)) == ("sent", 2, 3)


def test_a_token_that_is_refused_is_not_used_again(admin, server, microsoft):
    server.token = "another"
    assert tried(admin) == "mailbox"
    microsoft.answer = 401, {"error": "invalid_client", "error_description": "AADSTS7000222: Old."}
    assert (tried(admin), admin.mails.first().code) == ("token", "AADSTS7000222")
    microsoft.answer = 200, ["odd"]
    assert tried(admin) == "token"


@pytest.mark.parametrize("start", [b"", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_token_that_never_ends_is_cut_off(admin, microsoft, settings, start):
    with EndlessServer(start, certified()) as endless:
        settings.EMAIL_OAUTH = (f"https://127.0.0.1:{endless.port}/token", "aside", "a secret")
        settings.EMAIL_TIMEOUT = 0.6
        assert (tried(admin), endless.held) == ("token", 1)
