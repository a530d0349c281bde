"""The part of `setup` that gets keys for the system's credential store."""

import os
from collections.abc import Mapping

import typer

from gatework.cli.session import Session, read_standard_input
from gatework.types import Json, Phrase, Refused

_KEEP = Phrase(
    "Keep {name} in the system's credential store, so that it works outside this shell too?",
    "要把 {name} 存入系统凭据库吗？这样在这个终端之外也能使用。",
)
_PASTE = Phrase(
    "Paste the key for {name}. It is not shown, and goes into the system's credential store",
    "请粘贴 {name} 的密钥（输入时不显示，将存入系统凭据库）",
)
_OR_STAY = Phrase(
    "New key for {name}, or Enter for the one that is kept",
    "请输入 {name} 的新密钥；直接回车则沿用已保存的密钥",
)
_TAKES_NONE = Phrase(
    "The chosen model takes no key. Give --model with --keep-key.",
    "所选模型不需要密钥。请在使用 --keep-key 的同时用 --model 指定模型。",
)
_NOT_GIVEN = Phrase(
    "There is no key to keep. Set {name}, pipe the key in, or run this at a terminal.",
    "没有可保存的密钥。请设置 {name}、通过管道传入密钥，或在终端中运行此命令。",
)
_FORGOTTEN = Phrase(
    "Removed from the credential store, for every home of yours: {names}.",
    "已从凭据库中删除（对你的所有主目录生效）：{names}。",
)
_NONE_KEPT = Phrase("This home keeps no key.", "这个主目录没有保存任何密钥。")


def forget_all(session: Session) -> list[str]:
    names = session.gatework.settings.kept_keys.split()
    if names:
        session.gatework.set_up(keys=dict.fromkeys(names, ""))
    if not session.out.as_json:
        session.out.say(_FORGOTTEN if names else _NONE_KEPT, names=", ".join(names))
    return names


def keys_to_keep(session: Session, changes: Mapping[str, Json], *, asked: bool) -> dict[str, str]:
    """Return the keys that the user wants kept. Unless they `asked`, it is only an offer."""
    from gatework.api.admin.setup import changed, key_variables
    from gatework.system.credentials import NO_STORE, has_store

    settings = changed(session.gatework.settings, changes)[0]
    variables = key_variables(settings)
    found = {name: os.environ.get(name, "").strip() for name in variables}
    names = [name for name, needed in variables.items() if needed or found[name]]
    if asked and not variables:
        raise Refused(_TAKES_NONE)
    if asked and not names:
        # The key is optional, as on one's own server.
        names = [next(iter(variables))]
    if not names:
        return {}
    if not has_store():
        words = NO_STORE.fill(name=names[0])
        if asked or not all(map(found.get, names)):
            raise Refused(words, code="no-credential-store")
        session.out.say(words)
        return {}
    kept = settings.kept_keys.split()
    keys = {name: _key(session, name, found[name], name in kept, asked=asked) for name in names}
    return {name: key for name, key in keys.items() if key}


def _key(session: Session, name: str, found: str, is_kept: bool, *, asked: bool) -> str:
    language = session.out.language
    if found:
        return found if asked or typer.confirm(_KEEP.say(language, name=name)) else ""
    if session.interactive:
        words = (_OR_STAY if is_kept else _PASTE).say(language, name=name)
        return str(typer.prompt(words, "", hide_input=True, show_default=False)).strip()
    piped = "" if session.terminal else read_standard_input().strip()
    if not (piped or is_kept):
        raise Refused(_NOT_GIVEN.fill(name=name), code="missing-key")
    return piped
