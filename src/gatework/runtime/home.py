"""Opens a home: its record, and the services that plugins use, as the settings say."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from pathlib import Path

from gatework.agents import Agents
from gatework.effects import Effect, Effects, Proposals
from gatework.flow import Runs, Waits
from gatework.plugins import Services
from gatework.plugins.effect_kinds import general_effects
from gatework.plugins.effect_kinds.file import FileEffect
from gatework.plugins.effect_kinds.folder import FolderEffect
from gatework.plugins.effect_kinds.from_skills import SkillEffects
from gatework.plugins.effect_kinds.git import GitEffect
from gatework.plugins.effect_kinds.mcp import McpEffect
from gatework.plugins.effect_kinds.memory import Memory
from gatework.plugins.judge_choice import with_own_key
from gatework.plugins.mcp import Servers
from gatework.plugins.policy.allow import Allow
from gatework.plugins.upstream_remarks import remark_old_approvals
from gatework.runtime.settings import Settings
from gatework.sources import Reader
from gatework.store import open_database
from gatework.types import Refused


def open_services(
    settings: Settings, environ: Mapping[str, str], folder_of: Callable[[str], Path]
) -> Services:
    servers, models = Servers(settings.servers(), settings.home), settings.agent_models()
    allow = Allow(settings.allow)
    if settings.temporal_address and not settings.database_url:
        raise Refused(
            "temporal_address is set, but database_url is not, and a cluster needs both. "
            "`gatework move URL` moves this home to PostgreSQL once temporal_address is unset.",
            code="no-cluster",
        )
    try:
        db = open_database(settings.home, settings.database_url)
    except OSError as error:
        raise Refused(
            f"The home {settings.home} cannot be used: {error.strerror}. "
            "Choose another with --home."
        ) from error
    remark_old_approvals(db)
    memory = Memory(db)
    calls = general_effects(db, environ, allow_private=settings.allow_private)
    kinds: dict[str, Effect] = {
        "file": FileEffect(),
        "folder": FolderEffect(db),
        "git": GitEffect(db),
        "memory": memory,
        "mcp": McpEffect(db, servers),
        **calls,
    }
    skill_effects = SkillEffects(db, settings.home, environ, settings.of_skill)
    waits = Waits(db)
    agents = partial(
        Agents,
        db,
        concurrency=settings.concurrency,
        replies=waits.answer,
        command_timeout_seconds=settings.command_timeout_seconds,
        rate_limits=settings.rate_limits,
    )
    return Services(
        home=settings.home,
        db=db,
        agents=agents(environ, models=models),
        judges=agents(with_own_key(environ)),
        entailment=settings.entailment(),
        reader=Reader(db, browser=settings.browser_settings()),
        browser=settings.browser,
        waits=waits,
        media_rules=settings.media,
        allow_private=settings.allow_private,
        proposals=Proposals(db),
        effects=Effects(db, kinds, skill_effects.find),
        skill_effects=skill_effects,
        memory=memory,
        servers=servers,
        allow=allow,
        calls=calls,
        workflow_of=lru_cache(maxsize=32)(Runs(db).workflow),
        folder_of=folder_of,
        settings_of=settings.of_skill,
    )
