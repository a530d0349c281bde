"""Tells whether two names, from a user, SQL, Django or Python, mean the same sort of value."""

from .formats.sql import data_type

# What a user may say. Any of a repository's own types of that family will do.
_PLAIN = {
    "string": "string str text 字符串 文本 字符型",
    "integer": "integer int 整数 整型 整数型",
    "float": "float 浮点 浮点数 浮点型",
    "decimal": "decimal 定点数",
    "float decimal": "小数",
    "integer float decimal": "number 数字 数值 数值型",
    "boolean": "boolean bool 布尔 布尔值 布尔型",
    "date": "date 日期",
    "timestamp": "timestamp datetime 时间戳 日期时间",
    "json": "json",
}
# By the end of the class's name, less `Field`.
_DJANGO = {
    "string": ("Char", "Text", "Slug", "Email", "URL"),
    "integer": ("Integer", "Auto"),
    "float": ("Float",),
    "decimal": ("Decimal",),
    "boolean": ("Boolean",),
    "date": ("Date",),
    "timestamp": ("DateTime",),
    "json": ("JSON",),
}
# By the start of sqlglot's name.
_SQL = {
    "float": ("FLOAT", "DOUBLE"),
    "decimal": ("DECIMAL", "BIGDECIMAL"),
    "boolean": ("BOOLEAN",),
    "timestamp": ("TIMESTAMP", "DATETIME"),
    "date": ("DATE",),
    "json": ("JSON",),
}
PLAIN_NAMES = tuple(name for name in _PLAIN if " " not in name)


def is_plain(type: str) -> bool:
    return any(type.casefold() in words.split() for words in _PLAIN.values())


def is_field(type: str) -> bool:
    return type.endswith(("Field", "ForeignKey"))


def is_known(type: str) -> bool:
    return is_plain(type) or is_field(type) or data_type(type) is not None


def families(type: str) -> set[str]:
    """Return the families that `type` may mean: none, if it is of another sort or unknown."""
    for names, words in _PLAIN.items():
        if type.casefold() in words.split():
            return set(names.split())
    if is_field(type):
        stem = type.removesuffix("Field")
        return {family for family, ends in _DJANGO.items() if stem.endswith(ends)}
    if (found := data_type(type)) is None:
        return set()
    if found.this in found.TEXT_TYPES:
        return {"string"}
    if found.this in found.INTEGER_TYPES:
        return {"integer"}
    return set([name for name, starts in _SQL.items() if found.this.name.startswith(starts)][:1])


def clash(one: str, other: str) -> bool:
    """Whether the two surely differ in family."""
    first, second = families(one), families(other)
    return bool(first and second and first.isdisjoint(second))


def same_in_sql(one: str, other: str) -> bool:
    found = data_type(one)
    return one.casefold() == other.casefold() or (found is not None and found == data_type(other))
