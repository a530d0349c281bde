"""An opened home: its settings, and its parts, each of which is made when it is first used."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from gatework.agents.records import Records
from gatework.effects import Proposals
from gatework.flow import RunRecord, Runs, Waits
from gatework.flow.runs import NO_RUN
from gatework.plugins.policy.allow import Allow
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import Skill
from gatework.plugins.run_settings import RunSettings
from gatework.plugins.upstream_failures import remark_old_approvals
from gatework.runtime.catalogue import Catalogue
from gatework.runtime.cautions import Cautions
from gatework.runtime.machines import Machines
from gatework.runtime.run_outputs import Views
from gatework.runtime.settings import Settings
from gatework.runtime.start.records import Starts
from gatework.store import Database, open_database
from gatework.system.sandbox_messages import MAY_NOT_WRITE
from gatework.types import Phrase, Refused

if TYPE_CHECKING:
    from gatework.plugins.services import Services
    from gatework.runtime.right_of_way import RightOfWay

_T = TypeVar("_T")
OF_THE_RECORD = ("database_url", "temporal_address", "machine")
_NO_DATABASE = Phrase(
    "temporal_address is set, but database_url is not, and a cluster needs both. "
    "`gatework move URL` moves this home to PostgreSQL once temporal_address is unset.",
    "设置了 temporal_address，但没有设置 database_url，而集群两者都需要。"
    "先去掉 temporal_address，再用 `gatework move URL` 把主目录迁到 PostgreSQL。",
)
_UNUSABLE = Phrase(
    "The home {home} cannot be used: {cause}. Choose another with --home. {sandbox}",
    "无法使用主目录 {home}：{cause}。请用 --home 另选一个。{sandbox}",
)
_NO_RUNS_YET = Phrase(
    "There is no run yet. Start one, as with `gatework notes FOLDER`.",
    "还没有任何运行。请先启动一个，例如 `gatework notes 文件夹`。",
)
_SEVERAL_RUNS = Phrase(
    "Several runs begin with {run!r}. `gatework runs` lists them.",
    "有多个运行以 {run!r} 开头。可用 `gatework runs` 查看。",
)


def _check_tables(settings: Settings) -> None:
    """Every command refuses these tables if they are wrong, not only one that would use them."""
    settings.servers()
    settings.agent_models()
    Allow(settings.allow)


class _Part(Generic[_T]):
    """A cached property that two threads cannot both make, which from Python 3.12 on they can."""

    def __init__(self, make: Callable[["Home"], _T]) -> None:
        self._make = make

    def __get__(self, home: "Home", _: object = None) -> _T:
        name = self._make.__name__
        with home.making:
            if name not in vars(home):
                vars(home)[name] = self._make(home)
        part: _T = vars(home)[name]
        return part


class Home:
    """Making one touches no disk. The folder and its database appear when `db` is first used."""

    def __init__(self, settings: Settings, environ: Mapping[str, str]) -> None:
        self.settings = settings
        self.environ = environ
        self.catalogue = Catalogue(settings.home)
        self.making = threading.RLock()
        # Set by a face that answers requests while it drives runs.
        self.right_of_way: RightOfWay | None = None
        self._most_waits: dict[str, int] = {}
        self._earlier_services: list[Services] = []
        self._registry_for = lru_cache(maxsize=32)(self.catalogue.registry)

    @_Part
    def db(self) -> Database:
        settings = self.settings
        if settings.temporal_address and not settings.database_url:
            raise Refused(_NO_DATABASE, code="no-cluster")
        _check_tables(settings)
        try:
            db = open_database(settings.home, settings.database_url)
        except OSError as error:
            words = _UNUSABLE.fill(home=settings.home, cause=error.strerror, sandbox=MAY_NOT_WRITE)
            raise Refused(words) from error
        remark_old_approvals(db)
        return db

    @_Part
    def runs(self) -> Runs:
        return Runs(self.db)

    @_Part
    def starts(self) -> Starts:
        return Starts(self.db)

    @_Part
    def waits(self) -> Waits:
        return Waits(self.db)

    @_Part
    def proposals(self) -> Proposals:
        return Proposals(self.db)

    @_Part
    def conversations(self) -> Records:
        return Records(self.db)

    @_Part
    def machines(self) -> Machines:
        return Machines(self.settings, self.db)

    @_Part
    def views(self) -> Views:
        return Views(self.db, self.machines.folder, self.runs)

    @_Part
    def cautions(self) -> Cautions:
        return Cautions(self.proposals.reviews, lambda run: not self.machines.elsewhere(run))

    @_Part
    def services(self) -> "Services":
        """Models, readers, MCP servers and effects: what doing work takes, and looking does not."""
        from gatework.runtime.services import open_services

        earlier = next(reversed(self._earlier_services), None)
        return open_services(self.settings, self.environ, self.db, self.folder_of, earlier)

    def follow(self, settings: Settings) -> None:
        """Use these settings for what starts from now on. Work under way keeps its services."""
        _check_tables(settings)
        fixed = {name: getattr(self.settings, name) for name in OF_THE_RECORD}
        with self.making:
            self.settings = replace(settings, **fixed)
            if services := vars(self).pop("services", None):
                self._earlier_services.append(services)

    @property
    def has_record(self) -> bool:
        """Asking makes no home, as a dry run must not."""
        return bool(self.settings.database_url) or self.settings.database.exists()

    @property
    def model_keys(self) -> Mapping[str, str]:
        from gatework.runtime.model_keys import ModelKeys

        return ModelKeys(self.settings, self.environ)

    async def close(self) -> None:
        for services in filter(None, [*self._earlier_services, vars(self).get("services")]):
            await services.aclose()
        if "db" in vars(self):
            self.db.close()

    def find_run(self, run: str) -> RunRecord:
        """Return a run by its id, the start of its id, or `last`."""
        found = self.runs.list(limit=1) if run == "last" else self.runs.find(run) if run else []
        if len(found) != 1:
            words = _SEVERAL_RUNS if found else _NO_RUNS_YET if run == "last" else NO_RUN
            raise Refused(words.fill(run=run), code="unknown-run")
        return found[0]

    def size_of(self, run: str) -> int:
        """Return the most waits that a run was seen to have. Deciding them makes it no smaller."""
        if size := max(self._most_waits.get(run, 0), self.waits.count(run)):
            self._most_waits[run] = size
        return size

    def folder_of(self, run: str) -> Path:
        return self.machines.folder(self.find_run(run))

    def registry_of(self, record: RunRecord) -> Registry:
        """Return the plugins and cards in a run's reach, its own skill's first."""
        kept = RunSettings.from_json(record.settings).skill
        installed = (skill for skill in self.catalogue.skills() if skill.name == kept)
        return self._registry_for(next(installed, Skill(Path(kept))))
