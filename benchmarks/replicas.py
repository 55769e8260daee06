"""A scratch PostgreSQL and real server processes on loopback, for the team's benchmark, fault run and fuzzing."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hardwon.model.access import Caller
from hardwon.model.actors import SYSTEM
from hardwon.model.errors import ServerUnavailable
from hardwon.remote.client import HttpClient
from hardwon.store.postgres import Database
from hardwon.workflows.admin import tokens

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.services import Postgres, free_ports, program

REMOTE = "example.com/shop/app"


@contextmanager
def scratch_postgres(*, migrated: bool = True) -> Iterator[tuple[Postgres, Database]]:
    """It syncs each commit to disk, as a real one does."""
    if not program("initdb"):
        sys.exit("PostgreSQL is not here. Set HARDWON_TEST_PROGRAMS to the folder that scripts/setup-services prints.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # or PostgreSQL would outlive this
    with Postgres(durable=True) as postgres, Database(postgres.url, environment={}) as database:
        if migrated:
            database.migrate()
        yield postgres, database


def token_for(database: Database, caller: Caller) -> str:
    with database.open(caller.tenant) as store:
        return tokens.issue(store, caller, "1d", SYSTEM)[1]


def repository_path(client: HttpClient) -> str:
    return f"/v1/repositories/{client.request('POST', '/v1/repositories', {'remote': REMOTE})['id']}"


class Replica:
    def __init__(self, database_url: str, **environment: str) -> None:
        [port] = free_ports(1)
        self.url, self._log = f"http://127.0.0.1:{port}", tempfile.TemporaryFile("a+")  # noqa: SIM115
        self._command = [sys.executable, "-m", "hardwon", "server", "run", "--port", str(port)]
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("HARDWON_")}
        options = {"HARDWON_DATABASE_URL": database_url, "HARDWON_REQUESTS_A_MINUTE": str(10**7)}
        self._scratch = tempfile.TemporaryDirectory()  # one that is killed cannot tidy up
        self._environment = {**inherited, **options, "TMPDIR": self._scratch.name, **environment}

    def __enter__(self) -> "Replica":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self._log.close()
        self._scratch.cleanup()

    def start(self) -> None:
        self._process = subprocess.Popen(self._command, env=self._environment, stderr=self._log)
        while self._process.poll() is None:
            with suppress(ServerUnavailable):
                return HttpClient(self.url, "none").request("GET", "/readyz")
            time.sleep(0.2)
        self._log.seek(0)
        sys.exit(f"The server did not start: {self._log.read()}")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def bugs(self) -> list[str]:
        """The lines of its log for requests that it answered with 500."""
        self._log.seek(0)
        return [line.strip() for line in self._log if '"status": 500' in line]
