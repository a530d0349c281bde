"""Which model judges claims, and which key it is given."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from gatework import agents
from gatework.agents import ModelChoice, check_model, key_variable
from gatework.types import Halt, Phrase, Refused

_KEY, _OWN_KEY = "GATEWORK_API_KEY", "GATEWORK_VERIFIER_API_KEY"

_BY_GATEWORK = Phrase(
    "Isolation: by Gatework. Each check was a fresh conversation that held only claims and source.",
    "隔离方式：由 Gatework 保证。每次核查都是只含论断与原文的新对话。",
)
_BY_PROCESS = Phrase(
    "Isolation: a fresh process for each check, given only claims and source.",
    "隔离方式：每次核查启动一个新进程，只提供论断与原文。",
)
_ASKED_FOR = {
    "host": Phrase(
        "Isolation: asked for, but not provable. The host was told to give the checks to a fresh "
        "subagent; Gatework cannot see whether it did.",
        "隔离方式：已要求，但无法证明。已要求宿主把核查交给全新的子智能体，"
        "Gatework 无法确认是否照办。",
    ),
    "paste": Phrase(
        "Isolation: only the verifier, and not provable. Its text was to be pasted into a new "
        "conversation; the other agents shared one.",
        "隔离方式：仅隔离核查员，且无法证明。核查文本应粘贴到新对话中，其他智能体共用一个对话。",
    ),
}


@dataclass(frozen=True)
class WithOwnKey(Mapping[str, str]):
    """The environment for a judge's own server, which never gets the writer's key."""

    environ: Mapping[str, str]

    def __getitem__(self, name: str) -> str:
        return self.environ[_OWN_KEY if name == _KEY else name]

    def __iter__(self) -> Iterator[str]:
        return (name for name in self.environ if name != _KEY)

    def __len__(self) -> int:
        return len([*iter(self)])


@dataclass(frozen=True)
class JudgeChoice:
    """`named` says that the user chose the judge apart from the writer."""

    model: ModelChoice
    named: bool = False
    own_server: bool = False

    @property
    def isolation(self) -> Phrase | None:
        """How the judge is kept from the writer's conversation, if there is a judge."""
        if self.model.offline:
            return None
        return _BY_PROCESS if self.model.command else _ASKED_FOR.get(self.model.name, _BY_GATEWORK)

    def key_variable(self, environ: Mapping[str, str]) -> dict[str, bool]:
        return {_OWN_KEY: False} if self.own_server else key_variable(self.model, environ)

    def check(self, environ: Mapping[str, str]) -> None:
        with self.naming_its_settings():
            check_model(self.model, WithOwnKey(environ) if self.own_server else environ)

    async def probe(self, environ: Mapping[str, str]) -> None:
        with self.naming_its_settings():
            await agents.probe(self.model, WithOwnKey(environ) if self.own_server else environ)

    @contextmanager
    def naming_its_settings(self) -> Iterator[None]:
        """Make an error's remedy point at the judge's settings, not at the writer's."""
        try:
            yield
        except (Halt, Refused) as error:
            error.words = Phrase(self._renamed(error.words.en), self._renamed(error.words.zh))
            error.args = (self._renamed(str(error)),)
            raise

    def _renamed(self, message: str) -> str:
        # Flags and variables are spelled alike in both languages.
        if self.named:
            message = re.sub("--(?=model|base-url)", "--verifier-", message)
        return message.replace(_KEY, _OWN_KEY) if self.own_server else message


def check_models(writer: ModelChoice, judge: JudgeChoice, environ: Mapping[str, str]) -> None:
    check_model(writer, environ)
    judge.check(environ)
