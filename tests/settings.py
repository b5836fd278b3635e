import atexit
import os
import shutil
import tempfile

# Before the real settings load, so that no test can touch anyone's real data.
os.environ["ASIDE_DATA"] = tempfile.mkdtemp(prefix="aside-tests-")
atexit.register(shutil.rmtree, os.environ["ASIDE_DATA"], ignore_errors=True)
for name in list(os.environ.keys() - {"ASIDE_DATA"}):
    if name.startswith(("ASIDE_", "REDIS_", "EMAIL_", "DATABASE_")):
        del os.environ[name]

# The fixtures start a server, and fill in its port.
if os.environ.get("TEST_DATABASE") == "postgresql":
    os.environ["DATABASE_URL"] = "postgresql://postgres@127.0.0.1:1/postgres"

from aside.settings import *  # noqa: E402, F403
from aside.settings import DATA_FOLDER, DATABASE_URL, DATABASES  # noqa: E402

if not DATABASE_URL:  # a file, not memory, so that threads compete for it as they do in use
    DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
