"""Asking the person, through a form that the client shows and its model never sees.

Some clients accept or decline a form unseen. So only a typed code approves, and nothing rejects.
"""

import hmac
import secrets
import unicodedata
from collections.abc import Sequence

from mcp.server.mcpserver import Context
from mcp.shared.exceptions import MCPError
from mcp.types import (
    ElicitRequest,
    ElicitRequestFormParams,
    ElicitResult,
    InputRequiredResult,
)
from mcp.types.version import is_version_at_least

from gatework.runtime.cautions import caution_lines
from gatework.text.markdown import printable
from gatework.types import Json, Phrase, Wait, say, spoken_language

_FORM = "approval"
# From this revision on, a server returns its question, and the client calls again with the reply.
_ASKS_BY_RETURNING = "2026-07-28"
_HEAD = Phrase(
    "Gatework asks to make these changes: {count}.", "Gatework 请求执行 {count} 项更改。"
)
_FOOT = Phrase(
    "To approve exactly this, type {code}. Anything else leaves it waiting.",
    "如批准以上内容，请输入 {code}。其他任何操作都会让它继续等待。",
)
_FIELD = Phrase("Approval code", "批准码")
_NO_FORMS = Phrase("This client cannot show a form.", "这个客户端无法显示表单。")
_NOT_SHOWN = Phrase("The client did not show the form.", "客户端没有显示表单。")
_DECLINED = Phrase(
    "The form was declined or closed, perhaps by the client, unseen.",
    "表单被拒绝或关闭了，也可能是客户端未经展示就自行处理的。",
)
_NO_CODE = Phrase(
    "The form came back without the code for this change.", "表单返回时没有带上这项更改的批准码。"
)


class Form:
    def __init__(self) -> None:
        self._secret = secrets.token_bytes(32)

    async def ask(
        self, context: Context, shown: Sequence[tuple[str, Wait]]
    ) -> InputRequiredResult | str | None:
        """Show each target and its change. Returns None if approved, or else why not."""
        offered = context.client_capabilities.elicitation if context.client_capabilities else None
        if offered is None or (offered.form is None and offered.url is not None):
            return say(_NO_FORMS)
        code = self._code([wait for _, wait in shown])
        message, schema = self._message(shown, code), self._schema()
        if is_version_at_least(context.protocol_version or "", _ASKS_BY_RETURNING):
            reply = (context.input_responses or {}).get(_FORM)
            if reply is None:
                form = ElicitRequestFormParams(message=message, requested_schema=schema)
                return InputRequiredResult(input_requests={_FORM: ElicitRequest(params=form)})
        else:
            try:
                reply = await context.session.elicit_form(message, schema, context.request_id)
            except MCPError:
                return say(_NOT_SHOWN)
        if not isinstance(reply, ElicitResult) or reply.action != "accept":
            return say(_DECLINED)
        # A Chinese keyboard may give full-width digits.
        typed = unicodedata.normalize("NFKC", str((reply.content or {}).get("code", ""))).strip()
        return None if typed == code else say(_NO_CODE)

    def _code(self, waits: Sequence[Wait]) -> str:
        """The code of a change fits no other, and cannot be worked out from what tools return."""
        change = " ".join(f"{wait.id}:{wait.detail['digest']}" for wait in waits)
        number = int.from_bytes(hmac.digest(self._secret, change.encode(), "sha256"))
        return str(10_000 + number % 90_000)

    def _message(self, shown: Sequence[tuple[str, Wait]], code: str) -> str:
        parts = [say(_HEAD, count=len(shown))]
        for number, (target, wait) in enumerate(shown, 1):
            heading = f"=== {number}/{len(shown)}: {target} ==="
            page = [wait.detail["page"]] if wait.detail.get("page") else []
            said = [*caution_lines(wait.detail, spoken_language()), *wait.detail["remarks"]]
            parts += ["\n".join([heading, *page, *said]), wait.detail["preview"]]
        return printable("\n\n".join([*parts, "===", say(_FOOT, code=code)]))

    def _schema(self) -> dict[str, Json]:
        field = {"type": "string", "title": say(_FIELD)}
        return {"type": "object", "properties": {"code": field}, "required": ["code"]}
