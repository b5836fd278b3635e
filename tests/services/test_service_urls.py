import environ
import pytest
import redis
from django.core.exceptions import ImproperlyConfigured
from hypothesis import example, given
from hypothesis import strategies as st
from kombu import Connection

from aside.service_urls import mail_settings, service_url
from benchmarks.server import AsideProcess

PLACES = {
    "EMAIL": "smtp+tls://me@example.org{}@host:587",
    "REDIS": "rediss://me{}@host:6379/1",
    "DATABASE": "postgresql://me{}@host:5432/name?sslmode=require",
}
PUNCTUATION = "#/?@:;[]$&+, \\é1a"


def as_each_library_reads_it(variables):
    mail, broker = mail_settings(variables), Connection(service_url(variables, "REDIS"))
    shared = redis.connection.parse_url(service_url(variables, "REDIS"))
    database = environ.Env.db_url_config(service_url(variables, "DATABASE"))
    return {
        (mail["EMAIL_HOST"], mail["EMAIL_HOST_PASSWORD"]),
        (broker.hostname, broker.password),
        (shared["host"], shared["password"]),
        (database["HOST"], database["PASSWORD"]),
    }


@given(st.text(PUNCTUATION + "%=4", min_size=1))
@example("%41")
@example("$HOME")
def test_any_password_can_go_in_a_variable_of_its_own(password):
    variables = {f"{name}_URL": url.format("") for name, url in PLACES.items()}
    variables |= {f"{name}_PASSWORD": password for name in PLACES}
    assert as_each_library_reads_it(variables) == {("host", password)}


@given(st.text(PUNCTUATION, min_size=1))
@example("123/abc")
def test_punctuation_in_the_url_itself_is_part_of_the_password(password):
    variables = {f"{name}_URL": url.format(f":{password}") for name, url in PLACES.items()}
    assert as_each_library_reads_it(variables) == {("host", password)}


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:a%23b@host/name",
        "postgresql://me%40x@one:5432,[::1]:5433/name",
        "postgresql:///name?host=/run/postgresql",
        "postgres://%2Frun%2Fpostgresql/name",
    ],
)
def test_a_url_that_is_well_written_is_left_alone(url):
    assert service_url({"DATABASE_URL": url}, "DATABASE") == url


@pytest.mark.parametrize(
    "variables",
    [
        {"EMAIL_URL": "smtp+tls://me:s3cret"},
        {"EMAIL_URL": "me:s3cret@host"},
        {"EMAIL_URL": "s3cret://host"},
        {"EMAIL_URL": "smtp://me:s3cret@"},
        {"EMAIL_URL": "smtp://me:s3cret@[host"},
        {"EMAIL_URL": "smtp://me:s3cret@host?name=me@elsewhere"},
        {"EMAIL_URL": "smtp+tls://me@host", "EMAIL_CLIENT_SECRET": "s3cret"},
        {
            "EMAIL_URL": "smtp://me@host",
            "EMAIL_CLIENT_SECRET": "s3cret",
            "EMAIL_CLIENT_ID": "aside",
            "EMAIL_TOKEN_URL": "https://host",
        },
    ],
)
def test_a_mistake_is_explained_and_never_quoted(variables):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL") as caught:
        mail_settings(variables)
    assert "s3cret" not in str(caught.value)


@pytest.mark.parametrize("name", PLACES)
def test_the_command_says_so_in_a_sentence(tmp_path, name):
    url = PLACES[name].partition("://")[0] + "://me:s3cret#/x"
    result = AsideProcess(tmp_path, {f"{name}_URL": url}).run("recover", "me@example.org")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert f"{name}_PASSWORD" in result.stderr
    assert "s3cret" not in result.stderr + result.stdout
