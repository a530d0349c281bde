"""Backends for `keyring` that keep their secrets in the file that TEST_KEYRING names."""

import json
import os
from pathlib import Path

from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked


class Store(KeyringBackend):
    priority = 5

    def get_password(self, service, username):
        return self._read().get(f"{service}/{username}")

    def set_password(self, service, username, password):
        self._write(self._read() | {f"{service}/{username}": password})

    def delete_password(self, service, username):
        self._write({k: v for k, v in self._read().items() if k != f"{service}/{username}"})

    def _read(self):
        file = Path(os.environ["TEST_KEYRING"])
        return json.loads(file.read_text()) if file.exists() else {}

    def _write(self, secrets):
        Path(os.environ["TEST_KEYRING"]).write_text(json.dumps(secrets))


class PlainFile(Store):
    """The priority of `keyrings.alt.file.PlaintextKeyring`."""

    priority = 0.5


class Locked(Store):
    def _read(self):
        raise KeyringLocked("Failed to unlock the collection!")
