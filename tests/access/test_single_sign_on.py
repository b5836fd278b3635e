import httpx
import pyotp
import pytest
from joserfc.jwk import RSAKey

from people import second_factor, staffing


@pytest.fixture
def visit(provider, browser_of, teacher):
    def there_and_back(name="google", client=None, **claims):
        client, provider.claims = (
            client or browser_of(),
            {"sub": "1", "email": teacher.email} | claims,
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
