import pytest
from django.http import Http404

from people import accounts
from people.models import Organisation
from people.refusals import Invalid, TooFast
from tests.cast import PASSWORD

FIRST = {
    "name": "Sample Teacher",
    "email": "Teacher@Example.org",
    "password": PASSWORD,
    "organisation": "Sample School",
    "time_zone": "Europe/London",
}


def test_the_setup_key_works_once(db):
    key = accounts.setup_key()
    with pytest.raises(Http404):
        accounts.create_first_account("guess", **FIRST)
    staff = accounts.create_first_account(key, **FIRST)
    assert accounts.check_password("TEACHER@example.org", PASSWORD) == staff
    with pytest.raises(Http404):
        accounts.create_first_account(key, **FIRST | {"email": "second@example.org"})


@pytest.mark.parametrize("wrong", [{"password": "short"}, {"time_zone": "Mars"}, {"name": " "}])
def test_a_refused_setup_leaves_nothing_behind(db, wrong):
    with pytest.raises(Invalid) as refused:
        accounts.create_first_account(accounts.setup_key(), **FIRST | wrong)
    assert refused.value.field in wrong
    assert not Organisation.objects.exists()


def test_guessing_a_password_is_slowed_for_a_minute(teacher, stranger, wait):
    for _ in range(10):
        with pytest.raises(Invalid):
            accounts.check_password(teacher.email, "guess")
    with pytest.raises(TooFast):
        accounts.check_password(teacher.email, PASSWORD)
    assert accounts.check_password(stranger.email, PASSWORD) == stranger
    wait(61)
    assert accounts.check_password(teacher.email, PASSWORD) == teacher
