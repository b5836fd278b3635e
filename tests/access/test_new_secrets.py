"""Tokens, spare codes and links are there after a reload, and gone once they have been kept."""

import re

import pyotp
import pytest
from django.contrib.sessions.models import Session as SignIn

from people import accounts, organisations, staffing, tokens
from people.models import Staff
from tests.cast import PASSWORD


def make_token(client):
    return client.post("/settings/tokens/").url


def make_spares(client):
    secret = re.search(r"[A-Z2-7]{32}", client.get("/settings/second-factor/").text)[0]
    return client.post("/settings/second-factor/", {"code": pyotp.TOTP(secret).now()}).url


def make_link(client):
    newcomer = {"name": "New", "email": "new@example.org", "roles": "teacher"}
    return client.post("/people/", newcomer).url


def shown(client, address):
    page = client.get(address)
    return page.status_code == 200 and re.search(r'class="secret.*</code>', page.text)[0]


@pytest.mark.parametrize("make", [make_token, make_spares, make_link])
def test_it_stays_until_it_is_kept_and_only_in_that_browser(teacher, browser_of, make):
    client = browser_of(teacher)
    address = make(client)
    secret, entries = shown(client, address), teacher.organisation.audit.count()
    assert secret
    assert shown(client, address) == secret
    assert teacher.organisation.audit.count() == entries
    assert not shown(browser_of(teacher), address)
    client.post(address)
    assert not shown(client, address)
    assert not [key for key in dict(client.session) if key.startswith("new ")]


def test_a_form_that_is_sent_again_leads_to_the_same_token_or_codes(teacher, browser_of):
    client = browser_of(teacher)
    assert shown(client, make_token(client)) == shown(client, make_token(client))
    assert tokens.tokens_of(teacher).count() == 1
    codes = shown(client, make_spares(client))
    assert shown(client, client.post("/settings/second-factor/", {"code": "1"}).url) == codes
    page = client.get("/settings/").text
    assert "See your new token" in page
    assert "See your spare codes" in page


def test_one_that_has_stopped_working_is_not_shown(teacher, admin, browser_of):
    client = browser_of(teacher)
    addresses = [make(client) for make in (make_token, make_spares, make_link)]
    tokens.revoke_token(teacher, tokens.tokens_of(teacher).get().token_key)
    staffing.remove_second_factor(admin, teacher.pk, reason="Lost phone.")
    staffing.new_link(admin, Staff.objects.get(name="New").pk)
    assert not any(shown(client, address) for address in addresses)


def test_codes_made_while_signing_in_outlast_a_reload_and_lead_onward(teacher, browser_of):
    organisations.set_rules(teacher, needs_second_factor=True, reviews_everything=False)
    client = browser_of()
    client.post("/sign-in/?next=/groups/", {"email": teacher.email, "password": PASSWORD})
    address = make_spares(client)
    code = re.search(r"<code>(.*?)</code>", shown(client, address))[1]
    assert code in shown(client, address)
    assert accounts.check_credentials(teacher.email, PASSWORD, code) == teacher
    assert client.post(address).url == "/groups/"


def test_one_that_was_never_kept_goes_with_the_sign_in(teacher, browser_of, wait):
    client = browser_of()
    client.post("/sign-in/", {"email": teacher.email, "password": PASSWORD})
    make_token(client)
    for hours, left in ((11, 1), (2, 0)):
        wait(hours * 3600)
        accounts.discard_old_sign_ins()
        assert SignIn.objects.count() == left
