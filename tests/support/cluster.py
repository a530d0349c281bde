"""Real servers for tests. `scripts/servers.py` has the processes themselves."""

import asyncio
import os
import shutil
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

from gatework import Gatework

from servers import Postgres, Temporal, Worker, scratch

# Read on import: each test begins by losing every GATEWORK_ variable.
DATABASE_URL = os.environ.get("GATEWORK_TEST_DATABASE_URL", "")
JOB = Path(__file__).parents[1] / "cluster" / "job"


@contextmanager
def postgres():
    with scratch() as folder, Postgres(folder / "postgres") as server:
        yield server


@contextmanager
def database():
    """Yield what has the `url` of an empty record: on the suite's own server, if it has one."""
    if DATABASE_URL:
        yield SimpleNamespace(url=fresh_schema(DATABASE_URL))
    else:
        with postgres() as server:
            yield server


@contextmanager
def temporal(**options):
    with scratch() as folder, Temporal(folder / "temporal", **options) as server:
        yield server


def histories_of(address, run):
    """Return the events of the run's last execution, and of each that it continued from."""
    from temporalio.client import Client

    async def fetch():
        client, found, execution = await Client.connect(address), [], None
        while execution != "":
            history = await client.get_workflow_handle(run, run_id=execution).fetch_history()
            found.append(history.events)
            started = history.events[0].workflow_execution_started_event_attributes
            execution = started.continued_execution_run_id
        return found

    return asyncio.run(fetch())


def fresh_schema(url):
    """Return the URL of a new, empty schema in the database at `url`."""
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
    return f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3D{name}"


def install_job(home):
    """Install the skill whose workflows the cluster's tests and benchmarks run."""
    if not (folder := home / "skills" / "job").exists():
        shutil.copytree(JOB, folder, ignore=shutil.ignore_patterns("__pycache__"))
    return home


class Cluster:
    """Both servers, and a home in `folder` for each machine. All that it starts ends with it.

    Only its `own_postgres` can be stopped.
    """

    def __init__(self, folder, own_postgres=False, **temporal_options):
        self._record = postgres if own_postgres else database
        self._temporal_options = temporal_options
        self.folder = folder
        self._workers = []

    def __enter__(self):
        with ExitStack() as stack:
            self.postgres = stack.enter_context(self._record())
            self.temporal = stack.enter_context(temporal(**self._temporal_options))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        with self._stack:
            for worker in self._workers:
                worker.kill()

    def logs(self):
        return "\n".join(f"{one.log.name}:\n{one.output()[-4000:]}" for one in self._workers)

    def home(self, machine, skill=True):
        home = self.folder / machine
        home.mkdir(exist_ok=True)
        return install_job(home) if skill else home

    def open(self, machine="owner", **settings):
        """Open a machine's home, as a command on that machine would."""
        return self._stack.enter_context(Gatework(**self.settings(machine) | settings))

    def workers(self, *machines, skill=True, **settings):
        """Start a worker on each machine, and return them when they are ready."""
        for machine in machines:
            log = self.folder / f"{machine}-{len(self._workers)}.log"
            self._workers.append(Worker(log, **self.settings(machine, skill) | settings))
        return [worker.ready() for worker in self._workers[-len(machines) :]]

    def settings(self, machine, skill=True):
        return {
            "home": self.home(machine, skill),
            "machine": machine,
            "database_url": self.postgres.url,
            "temporal_address": self.temporal.address,
            "allow_private": True,
            "entailment_model": "off",
            "embedding_model": "off",
        }
