import keyring
import pytest
from keyring.backends.chainer import ChainerBackend

from gatework.system.credentials import has_store, keep_secret, read_secret

from support.keyring_backends import PlainFile, Store


@pytest.mark.parametrize(("chained", "counts"), [([PlainFile], False), ([PlainFile, Store], True)])
def test_a_file_in_a_chain_of_backends_is_passed_over(monkeypatch, tmp_path, chained, counts):
    monkeypatch.setenv("TEST_KEYRING", str(tmp_path / "store.json"))
    monkeypatch.setattr(PlainFile, "set_password", None)
    chain = type("Chain", (), {"backends": [one() for one in chained], "priority": 10})
    assert hasattr(ChainerBackend, "backends")
    monkeypatch.setattr(keyring.core, "_keyring_backend", chain())
    assert has_store() == counts
    if counts:
        keep_secret("A_KEY", "secret")
        assert read_secret("A_KEY") == "secret"
        keep_secret("A_KEY", "")
        keep_secret("A_KEY", "")
        assert read_secret("A_KEY") == ""
