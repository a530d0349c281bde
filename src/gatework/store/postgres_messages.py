"""What went wrong with PostgreSQL, and what to do about it."""

from gatework.types import Phrase

UNAVAILABLE = Phrase(
    "{database} is not available: {cause}. "
    "Check the server and the setting database_url, then try again.",
    "无法连接 {database}：{cause}。请检查服务器和 database_url 设置，然后重试。",
)
STATEMENT_REFUSED = Phrase(
    "{database} refused a statement, so nothing was written. Try again.",
    "{database} 拒绝了一条语句，因此没有写入任何内容。请重试。",
)
LOCK_LOST = Phrase(
    "The connection to {database} broke, and another process has taken over {lock}. "
    "`gatework runs` shows how it goes on.",
    "与 {database} 的连接中断，{lock} 已由另一个进程接手。可用 `gatework runs` 查看后续进展。",
)
NO_SCHEMA = Phrase(
    "{database} has no schema by the name in search_path. Make it: CREATE SCHEMA.",
    "{database} 中没有 search_path 指定的 schema。请先用 CREATE SCHEMA 创建。",
)
NOT_UTF8 = Phrase(
    "{database} is encoded in {encoding}. Use a database in UTF8.",
    "{database} 的编码是 {encoding}。请改用 UTF8 编码的数据库。",
)
# By SQLSTATE, or by its class.
REMEDIES = {
    "25006": Phrase(
        "Set database_url to the primary server, not a replica.",
        "请把 database_url 指向主库，而不是只读副本。",
    ),
    "42501": Phrase(
        "Grant this user the right to create and change tables in the schema.",
        "请授予该用户在此 schema 中创建和修改表的权限。",
    ),
    "42P07": Phrase(
        "Give Gatework a database or a schema of its own.",
        "请为 Gatework 单独准备一个数据库或 schema。",
    ),
    "53": Phrase(
        "Free space or memory on the server, then resume the run; finished steps are kept.",
        "请释放服务器的磁盘空间或内存后恢复运行；已完成的步骤会保留。",
    ),
    "54": Phrase(
        "Use a shorter name or key: PostgreSQL indexes about 2,700 bytes.",
        "请使用更短的名称或键：PostgreSQL 的索引项最多约 2,700 字节。",
    ),
    "55P03": Phrase(
        "Try again, or raise the server's lock_timeout.", "请重试，或调高服务器的 lock_timeout。"
    ),
    "57014": Phrase(
        "Try again, or raise the server's statement_timeout.",
        "请重试，或调高服务器的 statement_timeout。",
    ),
}
NOT_BACKED_UP = Phrase(
    "{database} is being brought up to date, all at once or not at all. Gatework makes no backup "
    "of PostgreSQL: only one of your own, as from pg_dump, leads back to the earlier release.",
    "正在升级 {database}，要么全部完成，要么不作改动。Gatework 不会备份 PostgreSQL："
    "要退回旧版本，只能使用你自己的备份（例如 pg_dump 生成的）。",
)
