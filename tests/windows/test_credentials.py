import uuid

import pytest
import pywintypes
import win32cred

from gatework.system.credentials import keep_secret, read_secret


def kept():
    try:
        return [one["UserName"] for one in win32cred.CredEnumerate()]
    except pywintypes.error:
        return []


@pytest.fixture
def name(no_user_settings, monkeypatch):
    monkeypatch.delenv("PYTHON_KEYRING_BACKEND")
    name = f"TEST_{uuid.uuid4().hex}_API_KEY"
    yield name
    keep_secret(name, "")


def test_a_key_goes_into_the_credential_manager_and_comes_out(name):
    keep_secret(name, "made-up")
    assert name in kept() and read_secret(name) == "made-up"

    keep_secret(name, "")
    assert name not in kept() and read_secret(name) == ""
