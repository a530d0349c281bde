"""Makes the services that plugins use, as the settings say."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

from gatework import agents, library, sources
from gatework.agents import ModelChoice
from gatework.agents.rate_limits import RateLimits
from gatework.effects import Effect, Effects, Proposals
from gatework.flow import Runs, Waits
from gatework.plugins.effect_kinds.from_skills import SkillEffects
from gatework.plugins.effect_kinds.memory import Memory
from gatework.plugins.judge_choice import WithOwnKey
from gatework.plugins.mcp import Servers
from gatework.plugins.policy.allow import Allow
from gatework.plugins.services import Lazy, Services
from gatework.runtime.model_keys import ModelKeys
from gatework.runtime.settings import SETTING_NAMES, Settings
from gatework.store import Database


def open_services(
    settings: Settings,
    environ: Mapping[str, str],
    db: Database,
    folder_of: Callable[[str], Path],
    earlier: Services | None = None,
) -> Services:
    """The browser, the MCP servers and the entailment model of `earlier` ones are kept."""
    servers = earlier.servers if earlier else Servers(settings.servers(), settings.home)
    allow, models = Allow(settings.allow), settings.agent_models()
    # A wrong table is refused before work begins, though no agent may be needed until later.
    RateLimits(db, settings.rate_limits)
    skill_effects = SkillEffects(db, settings.home, environ, settings.of_skill)
    waits, keys = Waits(db), ModelKeys(settings, environ)

    def open_agents(keys: Mapping[str, str], models: Mapping[str, ModelChoice]) -> "agents.Agents":
        return agents.Agents(
            db,
            keys,
            models=models,
            concurrency=settings.concurrency,
            replies=waits.answer,
            command_timeout_seconds=settings.command_timeout_seconds,
            rate_limits=settings.rate_limits,
            model_timeout_seconds=settings.model_timeout_seconds,
        )

    def open_kinds() -> Mapping[str, Effect]:
        from gatework.plugins.effect_kinds.built_in import built_in_kinds

        return built_in_kinds(db, environ, servers, allow_private=settings.allow_private)

    def open_reader() -> "sources.Reader":
        return sources.Reader(db, browser=settings.browser_settings())

    def open_libraries() -> "library.Libraries":
        return library.Libraries(settings.home, db, reader(), settings.vault, settings.embedding())

    reader, kinds = earlier.lazy_reader if earlier else Lazy(open_reader), Lazy(open_kinds)
    return Services(
        home=settings.home,
        db=db,
        lazy_agents=Lazy(lambda: open_agents(keys, models)),
        lazy_judges=Lazy(lambda: open_agents(WithOwnKey(keys), {})),
        lazy_reader=reader,
        lazy_effect_kinds=kinds,
        lazy_effects=Lazy(lambda: Effects(db, kinds(), skill_effects.find)),
        libraries=Lazy(open_libraries),
        entailment=earlier.entailment if earlier else settings.entailment(),
        browser=settings.browser,
        waits=waits,
        media_rules=settings.media,
        allow_private=settings.allow_private,
        proposals=Proposals(db),
        skill_effects=skill_effects,
        memory=Memory(db),
        servers=servers,
        allow=allow,
        workflow_of=lru_cache(maxsize=32)(Runs(db).workflow),
        folder_of=folder_of,
        setting_names=SETTING_NAMES,
        settings_of=settings.of_skill,
    )
