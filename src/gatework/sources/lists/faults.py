"""The limits on a list, and why a list or one of its entries is passed over."""

from gatework.sources.failures import FailureKind
from gatework.sources.limits import MEGABYTE

MAX_BYTES = 200 * MEGABYTE
MAX_WORKBOOK_BYTES = 40 * MEGABYTE
MAX_ENTRIES = 200_000

BROKEN = FailureKind(
    "broken",
    "The list is damaged or cut short, so links may be missing ({count} found). Export it again.",
    "列表已损坏或不完整，可能缺少链接（已找到 {count} 条）。请重新导出。",
)
ENTITIES = FailureKind(
    "unsupported",
    "The list defines XML entities, which are not expanded. Export it again without them.",
    "列表定义了 XML 实体，不会被展开。请重新导出不含实体的版本。",
)
NO_LINKS = FailureKind(
    "empty",
    "The list has no links. Export it again, or read it as an article with --as article.",
    "列表里没有链接。请重新导出，或用 --as article 把它当作文章读取。",
)
TOO_LARGE = FailureKind(
    "too_large",
    "The list is over the limit of {limit}. Export it in parts.",
    "列表超过上限（{limit}）。请分批导出。",
)
NOT_WEB = FailureKind(
    "unsupported",
    "This entry of {name} is not a whole http or https link. If it is a file, name it yourself.",
    "{name} 中的这一项不是完整的 http 或 https 链接。如果它是文件，请直接指定。",
)
DUPLICATE = FailureKind(
    "duplicate",
    "It is the same as {first}, which is read in its place.",
    "它与 {first} 重复，只读取后者。",
)
