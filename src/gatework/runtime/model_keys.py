"""The environment as models see it: with the keys that `setup` kept in the credential store."""

from collections.abc import Iterator, Mapping

from gatework.agents import PROVIDERS
from gatework.runtime.settings import Settings
from gatework.system.credentials import read_secret
from gatework.types import Halt, Refused


class ModelKeys(Mapping[str, str]):
    """The environment wins. The store may ask to be unlocked, so only a key in use is read."""

    def __init__(self, settings: Settings, environ: Mapping[str, str]) -> None:
        self._environ = environ
        self._kept = settings.kept_keys.split()
        self._read: dict[str, str] = {}

    def __getitem__(self, name: str) -> str:
        if name not in self._kept or self._in_environment(name):
            return self._environ[name]
        if name not in self._read:
            try:
                self._read[name] = read_secret(name)
            except Refused as error:
                raise Halt(error.words, code=error.code) from None
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._environ)

    def __len__(self) -> int:
        return len(self._environ)

    def _in_environment(self, name: str) -> bool:
        alike = next((one.keys for one in PROVIDERS.values() if name in one.keys), (name,))
        return any(self._environ.get(one, "").strip() for one in alike)
