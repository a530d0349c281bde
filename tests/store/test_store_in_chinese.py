import pytest

from gatework.store import Database
from gatework.types import GateworkError, speaking


def test_a_damaged_database_is_explained_in_chinese(tmp_path):
    (file := tmp_path / "gatework.db").write_text("This is no database." * 100)
    with speaking("zh"), pytest.raises(GateworkError, match=r"已损坏.*从备份恢复"):
        Database(file)
