import pytest


@pytest.fixture(scope="session", autouse=True)
def _servers_are_installed(program):
    program("initdb")
    program("redis-server")
