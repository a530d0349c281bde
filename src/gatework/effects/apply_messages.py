"""Why a proposal did not land, or cannot be settled or undone."""

from gatework.types import Phrase

MOVED = Phrase("Its target changed after it was proposed.", "提案提出之后，它的目标发生了变化。")
INTERRUPTED = Phrase(
    "It was interrupted and did not finish. Look before you approve it again.",
    "执行被中断，没有完成。再次批准之前，请先检查。",
)
NOT_THERE = Phrase("The change was not there when it was read back.", "回读时没有发现这项改动。")
ASK_AGAIN = Phrase("Resume to ask again.", "恢复运行即可再次查询。")
FILE_FAILED = Phrase("{file}: {cause}. {remedy}", "{file}：{cause}。{remedy}")
CHECK_FOLDER = Phrase(
    "Check the folder's permissions and free space.", "请检查文件夹的权限和剩余空间。"
)
NOT_IN_DOUBT = Phrase(
    "{id} is {state}, so its outcome is not in doubt. "
    "`gatework show {run}` says where its run stands.",
    "{id} 的状态是 {state}，结果没有疑问。可用 `gatework show {run}` 查看所属运行的进展。",
)
HAPPENED = Phrase("{person} said that it happened.", "{person} 确认它已生效。")
DID_NOT_HAPPEN = Phrase("{person} said that it did not happen.", "{person} 确认它没有生效。")
NOTHING_TO_UNDO = Phrase(
    "{id} is {state}, so there is nothing to undo.", "{id} 的状态是 {state}，没有可撤销的内容。"
)
NOT_UNDONE = Phrase("{id} was not undone. {cause}", "{id} 未能撤销。{cause}")
NO_EFFECT = Phrase(
    "There is no effect {kind!r}. Use one of: {known}.",
    "没有 {kind!r} 这种操作。可用的有：{known}。",
)
# Stored proposals are recognised by these words, so neither wording may change.
UNDOING = Phrase(
    "An undo was begun. Undo it again to finish.", "撤销已开始，但尚未完成。请再撤销一次。"
)
UNDO_DID_NOTHING = Phrase(
    "An undo was interrupted before it changed anything. Repeat it with `gatework undo {id}`.",
    "撤销在做出任何改动之前就中断了。可用 `gatework undo {id}` 重新撤销。",
)
UNDO_UNFINISHED = Phrase(
    "An undo did not finish, and some of the change may be left. Finish it with "
    "`gatework undo {id}`. To keep what is there, say that the change happened.",
    "撤销没有完成，改动可能还有残留。请用 `gatework undo {id}` 完成撤销；"
    "如要保留现状，请确认该改动已生效。",
)
