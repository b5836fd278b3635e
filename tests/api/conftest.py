import pytest
from rest_framework.test import APIClient

from people.tokens import issue_token


@pytest.fixture
def api():
    """A client for a member of staff, for a seat key, or for nobody."""

    def client_for(who=None, **extra):
        if who:
            header = f"Seat {who}" if isinstance(who, str) else f"Token {issue_token(who)[1]}"
            extra["HTTP_AUTHORIZATION"] = header
        return APIClient(HTTP_HOST="localhost", **extra)

    return client_for
