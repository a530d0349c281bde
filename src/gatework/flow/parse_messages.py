"""What `parse_workflow` says of a file of the wrong shape."""

from gatework.types import Phrase

NOT_A_WORKFLOW = Phrase(
    "A workflow is a mapping. Give it 'name' and 'steps'.",
    "工作流必须是一个映射。请写上 'name' 和 'steps'。",
)
NOT_A_MAPPING = Phrase(
    "{key!r} must be a mapping. Its keys are: {keys}.", "{key!r} 必须是映射，可用的键有：{keys}。"
)
UNKNOWN_KEY = Phrase("Unknown key {key!r}. {remedy}", "无法识别键 {key!r}。{remedy}")
LACKS = Phrase("{owner!r} has no {key!r}. Add it.", "{owner!r} 缺少 {key!r}。请补上。")
WORKFLOW_LACKS = Phrase("The workflow has no {key!r}. Add it.", "工作流缺少 {key!r}。请补上。")
NOT_WORDS = Phrase("{key!r} must be a list of words.", "{key!r} 必须是由词语组成的列表。")
UNKNOWN_KIND = Phrase("Unknown kind {kind!r}. {remedy}", "无法识别文件类别 {kind!r}。{remedy}")
KNOWN_KINDS = Phrase(
    "Use a lowercase suffix such as .pdf, or one of: {kinds}.",
    "请使用 .pdf 这样的小写后缀，或以下之一：{kinds}。",
)
BAD_PATTERN = Phrase(
    "This is no regular expression: {cause}. Mend it.", "这不是有效的正则表达式：{cause}。请修正。"
)
UNKNOWN_TAKER = Phrase(
    "There is no input {name!r} to take the {key}. {remedy}",
    "没有名为 {name!r} 的输入可供 {key} 使用。{remedy}",
)
UNKNOWN_GROUP = Phrase(
    "The group {group!r} is not an input. {remedy}", "分组 {group!r} 没有对应的输入。{remedy}"
)
UNKNOWN_TYPE = Phrase(
    "Unknown input type {kind!r}. {remedy}", "无法识别输入类型 {kind!r}。{remedy}"
)
WRONG_DEFAULT = Phrase(
    "The default of {name!r} is not of type {kind}. Change one of the two.",
    "{name!r} 的默认值不是 {kind} 类型。请修改默认值或类型。",
)
EMPTY_DEFAULT = Phrase(
    "The default of {name!r} is an empty path. Write `default: null`.",
    "{name!r} 的默认值是空路径。请写成 `default: null`。",
)
RESERVED = Phrase(
    "{name!r} is a reserved word. Rename the step.", "{name!r} 是保留字。请给这个步骤改名。"
)
BAD_NAME = Phrase(
    "Rename {name!r}, using only letters, digits and '_'.",
    "请给 {name!r} 改名，只使用字母、数字和 '_'。",
)
BAD_JOIN = Phrase("'join' must be any or all.", "'join' 必须是 any 或 all。")
JOIN_WITHOUT_NEEDS = Phrase(
    "'join' is about the steps in 'needs'. List them there, or remove it.",
    "'join' 针对的是 'needs' 中的步骤。请在 'needs' 中列出它们，或删除 'join'。",
)
BAD_AT_MAX = Phrase("'at_max' must be fail or continue.", "'at_max' 必须是 fail 或 continue。")
MISPLACED = Phrase(
    "{key!r} does not belong beside {kind!r}. {remedy}", "{key!r} 不能与 {kind!r} 并列。{remedy}"
)
MOVE_INSIDE = Phrase("Move it to a step under 'steps'.", "请把它移到 'steps' 下的某个步骤中。")
GOES_WITH = Phrase("It goes with {kinds}.", "它要与 {kinds} 一起使用。")
KEEP_ONE = Phrase("Keep one.", "请只保留一个。")
NOT_A_COUNT = Phrase(
    "{key!r} must be a whole number, 1 or more.", "{key!r} 必须是不小于 1 的整数。"
)
NOT_ZERO_OR_MORE = Phrase("{key!r} must be a number, 0 or more.", "{key!r} 必须是不小于 0 的数。")
NOT_ABOVE_ZERO = Phrase("{key!r} must be a number, more than 0.", "{key!r} 必须是大于 0 的数。")
BAD_VIEW_NAME = Phrase(
    "The view {name!r} is not a plain file name on every system. Rename it.",
    "视图名 {name!r} 在某些系统上不能用作文件名。请改名。",
)
FILE_OR_OUTPUT = Phrase(
    "A result shows a 'file' or an 'output'. Give it one of the two.",
    "每个结果显示一个 'file' 或一个 'output'。请写上其中之一。",
)
UNTITLED_FILE = Phrase(
    "A result that shows a file needs a 'title'. Add it.", "显示文件的结果需要 'title'。请补上。"
)
UNKNOWN_OUTPUT = Phrase(
    "There is no output {name!r}. {remedy}", "没有名为 {name!r} 的输出。{remedy}"
)
OR = Phrase(" or ", " 或 ")
MUST_BE: dict[type, Phrase] = {
    str: Phrase("{key!r} must be text.", "{key!r} 必须是文本。"),
    list: Phrase("{key!r} must be a list.", "{key!r} 必须是列表。"),
    dict: Phrase("{key!r} must be a mapping.", "{key!r} 必须是映射。"),
    bool: Phrase("{key!r} must be true or false.", "{key!r} 必须是 true 或 false。"),
}
MUST_BE_COMPUTABLE: dict[type, Phrase] = {
    list: Phrase(
        '{key!r} must be a list or an expression, as in "{{{{ step.key }}}}".',
        '{key!r} 必须是列表或表达式，例如 "{{{{ step.key }}}}"。',
    ),
    bool: Phrase(
        '{key!r} must be true, false or an expression, as in "{{{{ step.key }}}}".',
        '{key!r} 必须是 true、false 或表达式，例如 "{{{{ step.key }}}}"。',
    ),
}
