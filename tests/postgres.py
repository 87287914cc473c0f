"""A PostgreSQL server of our own. It listens on no address, only on a socket in its `home`."""

import glob
import itertools
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

FOLDERS = sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)
PASSWORD = "open-sesame-9"


class Postgres:
    def __init__(self, durable=True):
        self.home = Path(tempfile.mkdtemp())  # pytest's own is closed to other users, and too long for a socket
        self._user = "postgres" if os.geteuid() == 0 else None
        self._options = f"-k {self.home} -c listen_addresses= -c max_connections=300" + " -c fsync=off" * (not durable)
        self._numbers = itertools.count()

    def __enter__(self):
        (self.home / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self.home, self._user)
        self._run("initdb", "-U", "keeper", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        try:
            self.crash()
        finally:
            shutil.rmtree(self.home)

    def start(self):
        self._run("pg_ctl", "-l", "log", "-w", "-o", self._options, "start")

    def crash(self):
        """With no checkpoint, so that it must recover from its journal."""
        self._run("pg_ctl", "-m", "immediate", "stop")

    def new_database(self, encoding="UTF8"):
        """Its URL."""
        import psycopg

        name = f"store{next(self._numbers)}"
        with psycopg.connect(host=str(self.home), user="keeper", password=PASSWORD, dbname="postgres") as connection:
            connection.autocommit = True
            connection.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING {encoding!r} LOCALE 'C'")
        return f"postgresql://keeper:{PASSWORD}@/{name}?host={self.home}"

    @contextmanager
    def pooled(self, program):
        """The URL of a new database, behind PgBouncer in transaction mode. Two sessions serve all its clients."""
        url = self.new_database()
        (self.home / "users").write_text(f'"keeper" "{PASSWORD}"')
        settings = f"unix_socket_dir={self.home}\nauth_type=plain\nauth_file=users\npool_mode=transaction\n"
        settings += "default_pool_size=2\nserver_round_robin=1\nlisten_port=6432"
        (self.home / "pooler.ini").write_text(f"[databases]\n*=host={self.home}\n[pgbouncer]\n{settings}\n")
        with subprocess.Popen([program, "-q", "pooler.ini"], user=self._user, cwd=self.home) as pooler:
            try:
                while not (self.home / ".s.PGSQL.6432").exists() and pooler.poll() is None:
                    time.sleep(0.01)
                yield f"{url}&port=6432"
            finally:
                pooler.terminate()

    def _run(self, program, *words):
        path = shutil.which(program) or shutil.which(program, path=os.pathsep.join(FOLDERS))
        subprocess.run(
            [path, "-D", "data", *words], user=self._user, cwd=self.home, check=True, stdout=subprocess.DEVNULL
        )
