"""What `check` says of a workflow's faults."""

from gatework.types import Phrase

NAME_TAKEN = Phrase(
    "A step outside these 'steps' is also called {name!r}. Rename one.",
    "这组 'steps' 之外也有一个步骤叫 {name!r}。请给其中一个改名。",
)
UNKNOWN_NEED = Phrase(
    "{name!r} needs {need!r}, which is not a step here. {remedy}",
    "{name!r} 依赖 {need!r}，但这里没有这个步骤。{remedy}",
)
ADD_STEP = Phrase("Add it, or remove the need.", "请添加该步骤，或去掉这项依赖。")
RESERVED_IN_REPEAT = Phrase(
    "{name!r} has a meaning of its own in a 'repeat'. Rename the step.",
    "{name!r} 在 'repeat' 中有特殊含义。请给这个步骤改名。",
)
NOT_LINKED = Phrase(
    "The workflow {name!r} has not been loaded. Pass this one to link().",
    "工作流 {name!r} 尚未加载。请先把当前工作流传给 link()。",
)
WRONG_INPUT = Phrase(
    "The input {name!r} of {workflow} {fault}. Change it.",
    "{workflow} 的输入 {name!r} {fault}。请修改。",
)
NO_STEP_BACK = Phrase(
    "There is no step {target!r} beside {name!r} to go back to. {remedy}",
    "与 {name!r} 同级的步骤中没有 {target!r}，无法退回。{remedy}",
)
SAME_LIST = Phrase("Name a step in the same list.", "请指定同一列表中的步骤。")
BACK_IN_VAIN = Phrase(
    "{name!r} does not depend on {target!r}, so going back would not change it. "
    "Name a step whose result it uses.",
    "{name!r} 不依赖 {target!r}，退回去也不会改变它。请指定一个它用到其结果的步骤。",
)
CYCLE = Phrase(
    "Steps wait for each other: {ring}. Remove one of these references.",
    "步骤互相等待：{ring}。请去掉其中一处引用。",
)
UNKNOWN_PLUGIN = Phrase("Unknown plugin {name!r}. {remedy}", "没有名为 {name!r} 的插件。{remedy}")
INSTALL_SKILL = Phrase("Check that its skill is installed.", "请确认它所属的技能已安装。")
UNKNOWN_ARGUMENT = Phrase(
    "{uses} takes no argument {name!r}. {remedy}", "{uses} 不接受参数 {name!r}。{remedy}"
)
MISSING_ARGUMENT = Phrase(
    "{uses} needs the argument {name!r}. Add it under 'with'.",
    "{uses} 需要参数 {name!r}。请在 'with' 下添加。",
)
UNKNOWN_INPUT = Phrase("There is no input {name!r}. {remedy}", "没有名为 {name!r} 的输入。{remedy}")
DECLARE_INPUT = Phrase("Declare it under 'inputs'.", "请在 'inputs' 下声明它。")
UNKNOWN_NAME = Phrase(
    "Nothing here is called {name!r}. {remedy}", "这里没有 {name!r} 这个名称。{remedy}"
)
ONLY_IN_EACH = Phrase("It exists only in the steps of an 'each'.", "它只能用在 'each' 的步骤中。")
ONLY_IN_REPEAT = Phrase(
    "It exists only in the steps of a 'repeat'.", "它只能用在 'repeat' 的步骤中。"
)
ONLY_IN_STEPS = Phrase("It exists only in steps.", "它只能用在步骤中。")
ONLY_IN_KEY = Phrase("It exists only in key.", "它只能用在 key 中。")
ONLY_IN_RESULTS = Phrase(
    "It exists only in title, outputs and views.", "它只能用在 title、outputs 和 views 中。"
)
NOT_IN_PREVIOUS = Phrase(
    "The previous round has no step {key!r}. {remedy}", "上一轮中没有步骤 {key!r}。{remedy}"
)
IS_A_LIST = Phrase(
    "{name!r} is a list with one entry for each item, and has no key {key!r}. "
    "Write {name} | map(attribute={key!r}).",
    "{name!r} 是一个列表，每个条目对应一项，没有键 {key!r}。"
    "请写成 {name} | map(attribute={key!r})。",
)
UNKNOWN_RESULT = Phrase(
    "The result of {name!r} has no key {key!r}. {remedy}",
    "{name!r} 的结果中没有键 {key!r}。{remedy}",
)
NOT_AN_OUTPUT = Phrase(
    "'gives' describes {name!r}, which is no output. {remedy}",
    "'gives' 描述了 {name!r}，但它不是输出。{remedy}",
)
NOT_A_VIEW = Phrase(
    "{workflow} saves no file {file!r}. {remedy}", "{workflow} 不会保存文件 {file!r}。{remedy}"
)
