"""What `parse_card` says of a card's faults."""

from gatework.types import Phrase

NO_FRONT_MATTER = Phrase(
    "A card starts with YAML front matter between two `---` lines. Add it.",
    "卡片必须以夹在两行 `---` 之间的 YAML 头部开始。请补上。",
)
NOT_A_MAPPING = Phrase(
    "The front matter must be a mapping. Its fields are {fields}.",
    "YAML 头部必须是映射，可用的字段有：{fields}。",
)
NO_SECTION = Phrase("Add the section `## {name}`.", "请添加 `## {name}` 一节。")
NO_DESCRIPTION = Phrase(
    "Add `description` to the front matter.", "请在 YAML 头部添加 `description`。"
)
UNKNOWN_FIELD = Phrase(
    "Unknown field `{name}`. Use {fields}.", "无法识别字段 `{name}`。可用的有：{fields}。"
)
BAD_SCHEMA = Phrase(
    "`{name}` is not a usable JSON Schema: {fault}.", "`{name}` 不是可用的 JSON Schema：{fault}。"
)
NOT_A_CLASS_NAME = Phrase(
    "`output` must be a JSON Schema or the name of a Pydantic model, and {value!r} is neither. "
    "Give the class's name alone, and define or import it in the skill's plugins.py.",
    "`output` 必须是 JSON Schema 或 Pydantic 模型的名称，而 {value!r} 两者都不是。"
    "请只写类名，并在该技能的 plugins.py 中定义或导入它。",
)
NOT_FOR_VERIFIER = Phrase(
    "The verifier sees only claims and sources. Remove `{name}`.",
    "verifier 只能看到论断和来源。请删除 `{name}`。",
)
NOT_NAMES = Phrase(
    "`{name}` must be a list of names, such as `[a, b]`.",
    "`{name}` 必须是名称列表，例如 `[a, b]`。",
)
NOT_BOOLEAN = Phrase("`{name}` must be true or false.", "`{name}` 必须是 true 或 false。")
NOT_LIMITS = Phrase(
    "`limits` must be a mapping from {known} to whole numbers above 0.",
    "`limits` 必须是映射，可用的键有 {known}，值为大于 0 的整数。",
)
NOT_TEXT = Phrase("`{name}` must be text.", "`{name}` 必须是文本。")
