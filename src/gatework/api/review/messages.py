"""What is said when a decision or an answer cannot be taken."""

from gatework.types import Phrase

LISTS = Phrase("`gatework review` lists what waits.", "`gatework review` 会列出所有待办。")
SEVERAL = Phrase("Several ids begin with {id!r}.", "有多个编号以 {id!r} 开头。")
NO_PROPOSAL = Phrase("There is no proposal {id!r}.", "没有编号为 {id!r} 的提案。")
NO_WAIT = Phrase("Nothing waits as {id!r}.", "没有编号为 {id!r} 的待办。")
IS_A_RUN = Phrase(
    "{id} is a run (for all of its proposals: `gatework approve --all {id}`).",
    "{id} 是一次运行（要批准它的全部提案：`gatework approve --all {id}`）。",
)
CHANGED = Phrase(
    "{id} has changed since it was shown. Review it again.", "{id} 在展示之后有了变化。请重新审阅。"
)
KEEP_ONE = Phrase(
    "Options are kept for one proposal at a time. Name a single id.",
    "一次只能为一个提案保留可选项。请只指定一个编号。",
)
NO_REDO = Phrase(
    "{id} cannot be redone any more. "
    "Reject it without a reason, or approve it and edit the result.",
    "{id} 不能再重做了。请不带理由地驳回，或批准后自行修改结果。",
)
NO_FAILED_REDO = Phrase(
    "Only a redo that failed can be given up. Look at what has become of this one.",
    "只有失败的重做才能放弃。请查看这一项现在的状态。",
)
EDITED = Phrase("Replaced by the reviewer's edit.", "已由审阅者修改后的版本取代。")

TOO_LATE = Phrase(
    "{id} is {state}, so it cannot be {verb}.", "{id} 的状态是“{state}”，无法{verb}。"
)
UNDO = Phrase("`gatework undo {id}` takes it back.", "可用 `gatework undo {id}` 撤销。")
VERBS = {
    "approved": Phrase("approved", "批准"),
    "rejected": Phrase("rejected", "驳回"),
    "edited": Phrase("edited", "修改"),
    "resolved": Phrase("resolved", "确认结果"),
}

NOT_LANDED = Phrase("{id} did not land. {reason}", "{id} 未能生效。{reason}")
MAYBE_NOT_LANDED = Phrase("{id} may not have landed. {reason}", "{id} 可能没有生效。{reason}")
OTHERS_NOT_LANDED = Phrase("{count} more did not land either.", "另有 {count} 项也未生效。")
SEE_REVIEW = Phrase("`gatework review` shows what waits.", "可用 `gatework review` 查看待办。")
ASK_TARGET = Phrase(
    "`gatework resume {run}` asks its target again. Or look there and say which: "
    "`gatework resolve {id} --happened` or `--not-happened`.",
    "`gatework resume {run}` 会再次询问目标。也可以亲自查看后告知结果："
    "`gatework resolve {id} --happened` 或 `--not-happened`。",
)
