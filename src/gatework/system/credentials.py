"""Secrets in the system's credential store. A backend that is only a file does not count as one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gatework.types import Halt, Phrase, Refused

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "gatework"

NO_STORE = Phrase(
    "There is no credential store in this session, and Gatework keeps no key in a file. "
    "Set {name} in the environment; on Linux, GNOME Keyring or KWallet gives a store.",
    "当前会话没有可用的系统凭据库，而 Gatework 不会把密钥存进文件。"
    "请在环境变量中设置 {name}；在 Linux 上，可以安装 GNOME Keyring 或 KWallet 作为凭据库。",
)
_CLOSED = Phrase(
    "The system's credential store did not give access to {name} ({cause}). "
    "Unlock it, or set {name} in the environment.",
    "无法在系统凭据库中访问 {name}（{cause}）。请解锁凭据库，或在环境变量中设置 {name}。",
)


def has_store() -> bool:
    return _store() is not None


def read_secret(name: str) -> str:
    with _opened(name) as store:
        return store.get_password(_SERVICE, name) or ""


def keep_secret(name: str, secret: str) -> None:
    """An empty `secret` removes the one that is kept."""
    with _opened(name) as store:
        if secret:
            store.set_password(_SERVICE, name, secret)
        elif store.get_password(_SERVICE, name) is not None:
            store.delete_password(_SERVICE, name)


@contextmanager
def _opened(name: str) -> Iterator["KeyringBackend"]:
    if (store := _store()) is None:
        raise Refused(NO_STORE.fill(name=name), code="no-credential-store")
    try:
        yield store
    except Exception as error:
        # Backends pass on the errors of D-Bus and of Windows as they come.
        cause = str(error).rstrip(".") or type(error).__name__
        raise Halt(_CLOSED.fill(name=name, cause=cause), code="credential-store") from None


def _store() -> "KeyringBackend | None":
    from keyring import core

    try:
        chosen = core.get_keyring()
        # Where several are installed, the library chains them, files included.
        return next(filter(core.recommended, getattr(chosen, "backends", [chosen])), None)
    except (ImportError, RuntimeError):
        # The backend that the user's own settings name cannot run here.
        return None
