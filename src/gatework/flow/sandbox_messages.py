"""Why an expression is not valid, or failed."""

from gatework.types import Phrase

FAILED = Phrase("{template} failed: {cause}", "{template} 求值失败：{cause}")
INVALID = Phrase(
    "{template} is not a valid expression: {cause}", "{template} 不是有效的表达式：{cause}"
)
CALLS_METHOD = Phrase(
    "{template} calls .{method}(), but a dot looks up keys only. "
    'Use a filter, as in "{{{{ text | upper }}}}".',
    "{template} 调用了 .{method}()，但点号只能用来取键。"
    '请改用过滤器，例如 "{{{{ text | upper }}}}"。',
)
TOO_LARGE = Phrase("the result of {operator} would be too large.", "{operator} 运算的结果过大。")
NO_KEY = Phrase("there is no key {key!r}.", "没有键 {key!r}。")
KEY_NOT_TEXT = Phrase("a key in its result is not text.", "结果中有一个键不是文本。")
NOT_JSON = Phrase("its result is not a JSON value.", "结果不是 JSON 值。")
TOO_DEEP = Phrase("it is nested too deeply.", "嵌套层数过多。")
NO_FILTER = Phrase("there is no filter {name!r}. {remedy}", "没有名为 {name!r} 的过滤器。{remedy}")
NO_TEST = Phrase("there is no test {name!r}. {remedy}", "没有名为 {name!r} 的测试。{remedy}")
LOADS_TEMPLATES = Phrase("it cannot load other templates.", "表达式不能加载其他模板。")
