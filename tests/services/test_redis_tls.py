"""Each of Aside's Redis clients, with Aside's own settings, against a Redis that has TLS."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
import trustme

from benchmarks.server import AsideProcess
from benchmarks.services import accepts, eventually, free_port
from tests.services.servers import AUTHORITY, PASSWORD

CLIENTS = """
import django
from django.conf import settings
from aside import celery_app, redis_link
django.setup()
from aside.cache import SharedCache

def works(call):
    try:
        call()
    except Exception:
        return False
    return True

print(
    works(lambda: celery_app.send_task("sample")),
    works(lambda: celery_app.connection_for_read().connect()),
    works(lambda: SharedCache(settings.REDIS_URL, {})._cache.get("sample", None)),
    redis_link.problem() or "fine",
)
"""


@contextmanager
def redis_with(certificate, folder, program):
    port, pem = free_port(), folder / "redis.pem"
    certificate.private_key_and_cert_chain_pem.write_to_path(pem)
    options = {"bind": "127.0.0.1", "port": 0, "tls-port": port, "save": "", "dir": folder}
    options |= {"tls-cert-file": pem, "tls-key-file": pem, "tls-auth-clients": "no"}
    options |= {"requirepass": PASSWORD}
    words = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    with subprocess.Popen([program("redis-server"), *words], stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: accepts(port))
            yield f"rediss://127.0.0.1:{port}"
        finally:
            process.kill()


REFUSED = "False False False certificate"


@pytest.mark.parametrize(
    ("authority", "host", "own_file", "password", "expected"),
    [
        (AUTHORITY, "127.0.0.1", False, PASSWORD, "True True True fine"),
        (AUTHORITY, "127.0.0.1", True, PASSWORD, "True True True fine"),
        (AUTHORITY, "127.0.0.1", False, "another", "False False False login"),
        (AUTHORITY, "other.example", False, PASSWORD, REFUSED),
        (AUTHORITY, "other.example", True, PASSWORD, REFUSED),
        (trustme.CA(), "127.0.0.1", False, PASSWORD, REFUSED),
    ],
)
def test_every_client_checks_the_certificate(
    tmp_path, program, trusted, authority, host, own_file, password, expected
):
    with redis_with(authority.issue_cert(host), tmp_path, program) as url:
        env = AsideProcess(tmp_path, {"REDIS_URL": url, "REDIS_PASSWORD": password}).env
        if own_file:
            env["REDIS_URL"] += f"?ssl_ca_certs={env.pop('SSL_CERT_FILE')}"
        command = [sys.executable, "-c", CLIENTS]
        result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert result.stdout.strip() == expected, result.stderr
    assert "s3cret" not in result.stderr
