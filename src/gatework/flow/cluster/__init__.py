"""The engine for many machines. PostgreSQL is the record, and Temporal only schedules.

Only `worker` and `workflow` import Temporal's SDK. A command writes to the outbox and follows the
record, so it works while Temporal is down.
"""

from gatework.flow.cluster.live_workers import LiveWorkers
from gatework.flow.cluster.run_owners import Placement, Placements
from gatework.flow.cluster.wait_for_run import follow

__all__ = ["LiveWorkers", "Placement", "Placements", "follow"]
