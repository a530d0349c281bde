"""JSON values as column text, with every large part stored once, by hash."""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable

from gatework.store.damage import UNREADABLE_VALUE, Damaged
from gatework.store.database import Database
from gatework.types import Json, Phrase

_LARGE_CHARS = 2048
_VERY_LARGE_CHARS = 65_536
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_BLOB = "$blob"
# Wraps a user's own object that would otherwise read as a reference.
_PLAIN = "$plain"
_LACKING = Phrase("it lacks a stored value", "缺少一个已存储的值")


def _encode(value: Json) -> str:
    text = _ENCODER.encode(value)
    try:
        text.encode()
    except UnicodeEncodeError:
        # A file name that is not valid Unicode carries lone surrogates; escapes keep them.
        return json.dumps(value, separators=(",", ":"))
    return text


class Values:
    """Call `dump` inside the transaction that writes its result, so that both land together."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def dump(self, value: Json) -> str:
        """Return short text from which `load` gives `value` back."""
        text = _encode(value)
        if len(text) < _LARGE_CHARS and '{"$' not in text:
            return text
        if isinstance(value, dict):
            if not all(isinstance(key, str) for key in value):
                # Such keys must read as they do in a small value: None as "null".
                value = json.loads(text)
            pairs = (f"{_encode(key)}:{self.dump(part)}" for key, part in value.items())
            text = "{" + ",".join(pairs) + "}"
            if value.keys() in ({_BLOB}, {_PLAIN}):
                text = f'{{"{_PLAIN}":{text}}}'
        elif isinstance(value, list | tuple):
            text = "[" + ",".join(map(self.dump, value)) + "]"
            # A list of thousands of files is much alike, and differs from one run to the next.
            # References must stay in sight, for `sweep`.
            if len(text) >= _VERY_LARGE_CHARS and _BLOB not in text:
                packed = base64.b64encode(zlib.compress(text.encode(), 3)).decode()
                text = _encode({_BLOB: [packed]})
        if len(text) < _LARGE_CHARS:
            return text
        return f'{{"{_BLOB}":"{self._keep(text)}"}}'

    def load(self, text: str) -> Json:
        value = self._parse(text)
        return self._unpack(value) if '{"$' in text else value

    def load_parts(self, text: str, keys: Iterable[str]) -> dict[str, Json]:
        """Return some keys of a stored object, without loading the others."""
        value = self._parse(text)
        if value.keys() == {_BLOB}:
            value = self._parse(self._blob(value[_BLOB]))
        if value.keys() == {_PLAIN}:
            value = value[_PLAIN]
        return {key: self._unpack(value[key]) for key in keys if key in value}

    def dump_bytes(self, content: bytes) -> str:
        """Store `content`, and return the hash from which `load_bytes` gives it back."""
        return self._keep(json.dumps(base64.b64encode(content).decode()))

    def load_bytes(self, digest: str) -> bytes:
        return base64.b64decode(self._parse(self._blob(digest)))

    def _parse(self, text: str) -> Json:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            raise Damaged(self._db.name, UNREADABLE_VALUE) from error

    def _inflate(self, packed: str) -> str:
        try:
            return zlib.decompress(base64.b64decode(packed)).decode()
        except (zlib.error, ValueError) as error:
            raise Damaged(self._db.name, UNREADABLE_VALUE) from error

    def _keep(self, text: str) -> str:
        digest = hashlib.sha256(text.encode()).hexdigest()
        if not self._db.one("SELECT 1 AS found FROM blobs WHERE hash = ?", (digest,)):
            self._db.execute(
                "INSERT INTO blobs (hash, content) VALUES (?, ?) ON CONFLICT DO NOTHING",
                (digest, text),
            )
        return digest

    def _blob(self, digest: str) -> str:
        row = self._db.one("SELECT content FROM blobs WHERE hash = ?", (digest,))
        if row is None:
            raise Damaged(self._db.name, _LACKING)
        return str(row["content"])

    def _unpack(self, value: Json) -> Json:
        if isinstance(value, list):
            return [self._unpack(part) for part in value]
        if not isinstance(value, dict):
            return value
        if value.keys() == {_BLOB}:
            if isinstance(value[_BLOB], list):
                return self.load(self._inflate(value[_BLOB][0]))
            return self.load(self._blob(value[_BLOB]))
        if value.keys() == {_PLAIN}:
            value = value[_PLAIN]
        return {key: self._unpack(part) for key, part in value.items()}
