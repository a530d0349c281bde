import asyncio
from types import SimpleNamespace

import pytest

from gatework.types import GateworkError

pytest.importorskip("temporalio")
pytestmark = pytest.mark.anyio


async def test_a_worker_that_temporal_turns_away_ends_with_the_reason(db, monkeypatch):
    from gatework.flow.cluster import LiveWorkers, worker
    from gatework.flow.cluster.connection import Temporal

    async def run():
        raise RuntimeError("Workflow worker failed") from RuntimeError("Request unauthorized.")

    def nothing(*_):
        return asyncio.sleep(0)

    monkeypatch.setattr(Temporal, "connect", nothing)
    monkeypatch.setattr(
        worker, "Worker", lambda *_, **__: SimpleNamespace(run=run, shutdown=nothing)
    )
    temporal = Temporal("127.0.0.1:1", "default", "", False, None, None, None)

    with pytest.raises(GateworkError, match=r"Request unauthorized.*temporal_api_key"):
        await worker.work(db, SimpleNamespace(name="m", skills=set), temporal, 1, print)
    assert LiveWorkers(db).machines() == []
