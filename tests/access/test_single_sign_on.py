import json

import httpx
import pyotp
import pytest
from joserfc.jwk import RSAKey

from aside.logs import Json
from people import second_factor, staffing
from people.models import ProviderState
from people.services import status
from tests.services.servers import EndlessServer


@pytest.fixture
def visit(provider, browser_of, teacher):
    def there_and_back(name="google", client=None, **claims):
        client, provider.claims = (
            client or browser_of(),
            {"sub": "1", "email": teacher.email, "hd": "example.org"} | claims,
        )
        away = client.get(f"/sign-in/with/{name}/?next=/groups/").url
        client.last = client.get(httpx.get(away, trust_env=False).headers["Location"])
        return client

    return there_and_back


def signed_in(client):
    return client.get("/groups/").status_code == 200


@pytest.mark.parametrize(
    ("name", "vouching"), [("google", "email_verified"), ("microsoft", "xms_edov")]
)
def test_a_verified_address_signs_in_once_and_the_providers_id_after_that(visit, name, vouching):
    client = visit(name, **{vouching: True})
    assert (client.last.url, signed_in(client)) == ("/groups/", True)
    assert signed_in(visit(name, email="renamed@example.org"))
    assert not signed_in(visit(name, sub="whoever has the address now", **{vouching: True}))


def test_an_address_that_nobody_vouches_for_has_to_be_connected_by_its_owner(
    visit, browser_of, teacher
):
    assert "isn’t connected" in visit("microsoft").last.text
    own = visit("microsoft", browser_of(teacher))
    assert signed_in(visit("microsoft"))
    own.post("/settings/disconnect/microsoft/")
    assert not signed_in(visit("microsoft"))


@pytest.mark.parametrize(
    "wrong", [{"aud": "another"}, {"iss": "http://127.0.0.1:1"}, {"nonce": "old"}, {"exp": 1}]
)
def test_a_token_that_is_not_for_this_sign_in_is_refused(visit, wrong):
    client = visit(email_verified=True, **wrong)
    assert "didn’t work" in client.last.text
    assert not signed_in(client)


def test_a_forged_token_or_a_return_that_nobody_began_is_refused(visit, provider, browser_of):
    assert "didn’t work" in browser_of().get("/sign-in/with/google/back/?code=a&state=b").text
    provider.key = RSAKey.generate_key(2048, {"kid": "sample"})
    assert not signed_in(visit(email_verified=True))


def test_it_makes_no_account_and_gets_round_neither_deactivation_nor_a_second_factor(
    visit, teacher, admin
):
    assert not signed_in(visit(email="new@example.org", email_verified=True))
    secret = second_factor.new_secret()
    second_factor.enrol(teacher, secret, code=pyotp.TOTP(secret).now())
    client = visit(email_verified=True)
    assert (client.last.url, signed_in(client)) == ("/sign-in/code/", False)
    staffing.set_active(admin, teacher.pk, False)
    assert "isn’t connected" in visit(email_verified=True).last.text


@pytest.mark.parametrize(
    ("name", "claims", "vouched"),
    [
        ("google", {"email_verified": True, "hd": None}, False),
        ("google", {"email_verified": True, "hd": None, "email": "Sample@gmail.com"}, True),
        ("google", {"email_verified": True, "hd": None, "email": "sample@notgmail.com"}, False),
        ("google", {"email_verified": "true"}, True),
        ("google", {"email_verified": "false"}, False),
        ("google", {"xms_edov": True}, False),
        ("microsoft", {"xms_edov": "1"}, True),
        ("microsoft", {"xms_edov": "0"}, False),
        ("microsoft", {"email_verified": True}, False),
    ],
)
def test_each_provider_vouches_for_an_address_in_its_own_way(visit, teacher, name, claims, vouched):
    teacher.email = claims.get("email", teacher.email).lower()
    teacher.save()
    assert signed_in(visit(name, **claims)) == vouched
    assert ProviderState.objects.get().problem == ("" if vouched else "unvouched")


def test_only_google_may_leave_the_scheme_out_of_its_issuer(visit, provider):
    claims = {"iss": provider.issuer.partition("://")[2], "email_verified": True, "xms_edov": True}
    assert [signed_in(visit(name, **claims)) for name in ("google", "microsoft")] == [True, False]


EXPIRED = {"error": "invalid_client", "error_description": "AADSTS7000222: a sample secret is old."}


@pytest.mark.parametrize(
    ("path", "answer", "problem", "code"),
    [
        ("/token", (401, EXPIRED), "client", "AADSTS7000222"),
        ("/token", (400, {"error": "invalid_grant"}), "refused", "invalid_grant"),
        ("/token", (400, {"error": "a sample secret"}), "refused", ""),
        ("/token", (503, b"Down"), "answer", "HTTP 503"),
        ("/token", (200, b"<h1>Blocked</h1>"), "answer", None),
        ("/token", (200, []), "answer", None),
        ("/token", (200, {"access_token": "a", "token_type": "Bearer"}), "answer", None),
        ("/token", (200, {"access_token": "a", "id_token": "nonsense"}), "token", None),
        ("/keys", (200, {"keys": 7}), "answer", None),
    ],
)
def test_a_failure_is_logged_and_explained_without_the_providers_own_words(
    visit, provider, admin, browser_of, caplog, path, answer, problem, code
):
    provider.oddities[path] = answer
    assert "didn’t work" in visit("microsoft", xms_edov=True).last.text
    (line,) = (Json().format(each) for each in caplog.records if hasattr(each, "outside"))
    facts = json.loads(line)
    assert (facts["service"], facts["problem"]) == ("microsoft", problem)
    assert code in (None, facts["code"])
    page = browser_of(admin).get("/services/").text
    assert ProviderState.objects.get().advice in page
    assert "Not working" in page
    assert "sample secret" not in line + page

    provider.oddities.clear()
    assert signed_in(visit("microsoft", xms_edov=True))
    assert status.services(admin)[-1].state == "working"


def test_a_return_that_nobody_began_cannot_write_on_the_admins_page(provider, teacher, browser_of):
    page = browser_of().get("/sign-in/with/google/back/?error=invalid_client&state=b")
    assert "didn’t work" in page.text
    assert not ProviderState.objects.exists()


def test_a_provider_that_is_away_is_asked_less_and_less_often(provider, teacher, browser_of, wait):
    provider.__exit__()
    asked_at = set()
    for _ in range(40):
        assert "use your password" in browser_of().get("/sign-in/with/google/").text
        asked_at.add(ProviderState.objects.get().failed_at)
        wait(5)
    seconds = [(each - min(asked_at)).total_seconds() for each in sorted(asked_at)]
    assert seconds == [0, 5, 15, 35, 75, 135, 195]


@pytest.mark.parametrize("start", [b"", b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n"])
def test_an_answer_that_never_ends_is_cut_off(
    provider, teacher, browser_of, settings, monkeypatch, start
):
    monkeypatch.setattr("web.views.single_sign_on.PATIENCE_SECONDS", 0.5)
    with EndlessServer(start) as endless:
        google = settings.SINGLE_SIGN_ON["google"]
        settings.SINGLE_SIGN_ON = {
            "google": google._replace(issuer=f"http://127.0.0.1:{endless.port}")
        }
        assert "use your password" in browser_of().get("/sign-in/with/google/").text
    assert (ProviderState.objects.get().problem, endless.held) == ("unreachable", 1)
