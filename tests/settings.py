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

from aside.settings import *  # noqa: E402, F403
from aside.settings import DATA_FOLDER, DATABASES  # noqa: E402

# A file, not memory, so that threads compete for it as they do in use.
DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
