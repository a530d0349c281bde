"""What the states of a proposal are called for a reader."""

from gatework.types import Phrase

PROPOSAL_STATES = {
    "pending": Phrase("pending", "待批准"),
    "approved": Phrase("approved", "已批准"),
    "applying": Phrase("applying", "执行中"),
    "applied": Phrase("applied", "已生效"),
    "rejected": Phrase("rejected", "已驳回"),
    "stale": Phrase("stale", "已过期"),
    "failed": Phrase("failed", "失败"),
    "unknown": Phrase("unknown", "结果未知"),
    "undone": Phrase("undone", "已撤销"),
    "superseded": Phrase("superseded", "已被取代"),
}
