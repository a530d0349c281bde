"""Agents: cards, the models that think for them, and the record of every turn."""

from gatework.agents.briefs import fault_in
from gatework.agents.budget_meter import Meter
from gatework.agents.budgets import Account, Budget
from gatework.agents.cards import Card, InvalidCard, Limits, parse_card
from gatework.agents.conversations import (
    Caller,
    ConversationRecord,
    Reply,
    ToolRecord,
    TurnRecord,
    Usage,
)
from gatework.agents.kernel import COMMAND_TIMEOUT_SECONDS, Agents, check_chat_model, probe
from gatework.agents.messages import BadAnswer, ContextTooSmall, OnText, ToolSpec
from gatework.agents.prices import price
from gatework.agents.providers import PROVIDERS, ModelChoice, Provider, check_model, found_keys
from gatework.agents.tools import Tool, ToolResult, ToolUse

__all__ = [
    "COMMAND_TIMEOUT_SECONDS",
    "PROVIDERS",
    "Account",
    "Agents",
    "BadAnswer",
    "Budget",
    "Caller",
    "Card",
    "ContextTooSmall",
    "ConversationRecord",
    "InvalidCard",
    "Limits",
    "Meter",
    "ModelChoice",
    "OnText",
    "Provider",
    "Reply",
    "Tool",
    "ToolRecord",
    "ToolResult",
    "ToolSpec",
    "ToolUse",
    "TurnRecord",
    "Usage",
    "check_chat_model",
    "check_model",
    "fault_in",
    "found_keys",
    "parse_card",
    "price",
    "probe",
]
