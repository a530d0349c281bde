"""What each provider answers when it refuses a call, with the source of each reply."""

from support.chat_server import Reply


def _error(status, message, /, **fields):
    return Reply(status, {"error": {"message": message, **fields}})


# platform.kimi.ai/docs/api/errors
def kimi_limit(which):
    said = f"Your account org-1<ak-1> request reached organization {which}"
    return _error(429, said, type="rate_limit_reached_error")


KIMI_CONCURRENCY = kimi_limit("max concurrency: 1, please try again after 1 seconds")
KIMI_RPM = kimi_limit("max RPM: 3, please try again after 1 seconds")
KIMI_DAY = kimi_limit("TPD rate limit,current:1500211, limit:1500000")
KIMI_BALANCE = _error(
    429,
    "Your account org-1<ak-1> is suspended, please check your plan and billing details",
    type="exceeded_current_quota_error",
)
KIMI_OVERLOADED = _error(
    429,
    "The engine is currently overloaded, please try again later",
    type="engine_overloaded_error",
)
KIMI_TOO_LONG = _error(400, "Input token length too long", type="invalid_request_error")
KIMI_MODERATION = _error(
    400, "The request was rejected because it was considered high risk", type="content_filter"
)


# help.aliyun.com/en/model-studio/error-code and rate-limit, in its OpenAI-compatible form
def _qwen(status, code, message):
    return _error(status, message, type=code, code=code, param=None)


QWEN_MODERATION = _qwen(
    400, "data_inspection_failed", "Input data may contain inappropriate content."
)
QWEN_ARREARS = _qwen(
    400, "Arrearage", "Access denied, please make sure your account is in good standing."
)
QWEN_FREE_TIER = _qwen(
    403, "AllocationQuota.FreeTierOnly", "The free tier of the model has been exhausted."
)
QWEN_TOKENS_A_MINUTE = _qwen(
    429,
    "insufficient_quota",
    "You exceeded your current quota, please check your plan and billing details. "
    "For details, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit",
)

# The body as DeepSeek's users report it.
DEEPSEEK_BALANCE = _error(402, "Insufficient Balance", type="unknown_error")

# developers.openai.com/api/docs/guides/error-codes, as listed in Pydantic AI's _model_errors.py
OPENAI_NO_CREDIT = {
    code: _error(429, "You have no more to spend.", type="insufficient_funds", code=code)
    for code in (
        "insufficient_quota",
        "billing_hard_limit_reached",
        "credit_balance_exhausted",
        "organization_spend_limit_exceeded",
        "project_spend_limit_exceeded",
        "organization_usage_limit_exceeded",
    )
}
OPENAI_REGION = _error(
    403,
    "Country, region, or territory not supported",
    type="request_forbidden",
    code="unsupported_country_region_territory",
)
# Pydantic AI's profiles/openai.py: a 400 that points at /v1/responses.
OPENAI_NO_TOOLS = _error(
    400,
    "Function tools with reasoning_effort are not supported for this model in "
    "/v1/chat/completions. Please use /v1/responses instead.",
    type="invalid_request_error",
)


# platform.claude.com/docs/en/api/rate-limits, as read in Pydantic AI's models/anthropic/_errors.py
def _anthropic(status, type, message, **more):
    return Reply(status, {"type": "error", "error": {"type": type, "message": message, **more}})


ANTHROPIC_CREDIT = _anthropic(
    400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."
)
ANTHROPIC_OWN_LIMIT = _anthropic(
    400, "invalid_request_error", "You have reached your specified workspace API usage limits."
)
ANTHROPIC_SPEND_CAP = _anthropic(
    429,
    "rate_limit_error",
    "You have reached your monthly cap.",
    details={"error_code": "enforced_spend_limit_reached"},
)
ANTHROPIC_OVERLOADED = _anthropic(529, "overloaded_error", "Overloaded")
# Not in Anthropic's documents. Its users in mainland China and Hong Kong report this body.
ANTHROPIC_REGION = _error(403, "Request not allowed", type="forbidden")


# ai.google.dev/gemini-api/docs/rate-limits, as read in Pydantic AI's _model_errors.py
def _gemini(per):
    violation = {"quotaId": f"GenerateRequestsPer{per}PerProjectPerModel-FreeTier"}
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0s"},
    ]
    said = "You exceeded your current quota, please check your plan and billing details."
    return _error(429, said, code=429, status="RESOURCE_EXHAUSTED", details=details)


GEMINI_DAY, GEMINI_MINUTE = _gemini("Day"), _gemini("Minute")
