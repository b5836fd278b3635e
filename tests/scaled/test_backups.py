import subprocess

import httpx
import psycopg

from benchmarks.services import Program, accepts, eventually, free_port
from tests.backups.test_restore import CHILD, Story, server_in


class PgBouncer(Program):
    """In session mode, where it keeps its connections open after their clients have gone."""

    def __init__(self, path, postgresql):
        self.path, self.postgresql, self.port = path, postgresql, free_port()

    def start(self):
        settings = self.postgresql.folder / f"pgbouncer-{self.port}.ini"
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.postgresql.port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = any\npool_mode = session\n"
        )
        self.process = subprocess.Popen([self.path, "-q", settings], user=self.postgresql.user)
        eventually(lambda: accepts(self.port))

    def url_for(self, url):
        return url.replace(f":{self.postgresql.port}/", f":{self.port}/")


def test_backup_erasure_and_restore_on_postgresql_behind_a_pooler(tmp_path, postgresql, program):
    direct = postgresql.new_database()
    with PgBouncer(program("pgbouncer"), postgresql) as pooler:
        env = {"DATABASE_URL": pooler.url_for(direct), "ASIDE_BACKUP_PLACES": str(tmp_path)}
        server = server_in(tmp_path / "server", **env)
        story = Story(server, tmp_path / "share")
        with server:  # from another machine, which has no lock file to go by
            refused = server_in(tmp_path / "other", **env).run("restore", story.copy, "--overwrite")
        assert "already running on that database" in refused.stderr
        with psycopg.connect(direct) as database:
            query = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            assert database.execute(query).fetchone()[0] > 2
        story.check(server, server.run("restore", story.backup, "--overwrite"))
        assert server.run("backup", tmp_path / "after").returncode == 0
        after = (tmp_path / "after").read_bytes()
        assert (b"Ben Stays" in after, CHILD.encode() in after) == (True, False)


def test_ready_says_when_postgresql_is_read_only(tmp_path, postgresql):
    url = postgresql.new_database()
    with server_in(tmp_path / "server", DATABASE_URL=url) as server:
        assert httpx.get(f"{server.url}/ready", trust_env=False).status_code == 200
        name = url.rpartition("/")[2]
        postgresql.execute(
            f"ALTER DATABASE {name} SET default_transaction_read_only = on",
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            f"WHERE datname = '{name}'",
        )
        ready = httpx.get(f"{server.url}/ready", trust_env=False)
    assert ready.json() == {"status": "down", "database": True, "writable": False}
