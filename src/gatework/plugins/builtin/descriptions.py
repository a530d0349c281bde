"""The general steps as the editor offers them, the most used first."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gatework.types import Phrase


@dataclass(frozen=True)
class Description:
    """`gives` has the results worth using, by their path. The first is the main one."""

    title: Phrase
    about: Phrase
    takes: Mapping[str, Phrase]
    gives: Mapping[str, Phrase] = field(default_factory=dict)


_STATE = Phrase("What became of it: applied, or rejected.", "处理结果：applied 或 rejected。")
_TIMEOUT = Phrase("How many seconds it may take.", "最多可用多少秒。")
_SQL = {
    "database": Phrase("The SQLite file.", "SQLite 文件。"),
    "sql": Phrase("One statement, with ? for each value.", "一条语句，每个值用 ? 代替。"),
    "parameters": Phrase("The value for each ?, in order.", "依次对应每个 ? 的值。"),
    "timeout_seconds": _TIMEOUT,
}
# What an agent is given if its card names no fields.
FREE_FIELDS = {
    "task": Phrase("What it should do, in your own words.", "要它做什么，用自己的话写。"),
    "text": Phrase("The material to do it with.", "完成任务所用的材料。"),
}
GENERAL_STEPS = {
    "sources.read": Description(
        Phrase("Read a document", "读取文档"),
        Phrase(
            "Takes the text out of a file or a link: PDF, Word, a web page and more.",
            "从文件或链接中提取文字：PDF、Word、网页等。",
        ),
        {
            "source": Phrase("A file's full path, or a link.", "文件的完整路径，或链接。"),
            "required": Phrase("Fail if it cannot be read.", "无法读取时让这一步失败。"),
        },
        {
            "document.text": Phrase("The text.", "正文。"),
            "document": Phrase("The whole document, to verify against.", "整份文档，可用于核查。"),
            "document.title": Phrase("Its title.", "标题。"),
            "success": Phrase("Whether it could be read.", "是否读取成功。"),
            "reason": Phrase("Why not, if it could not.", "读取失败的原因。"),
        },
    ),
    "agents.ask": Description(
        Phrase("Ask a model", "询问模型"),
        Phrase(
            "Has an agent summarise, translate, rewrite or answer.",
            "让智能体总结、翻译、改写或回答。",
        ),
        {
            "agent": Phrase("Who is asked.", "询问哪个智能体。"),
            "input": Phrase("What it is asked.", "要问它的内容。"),
            "grants": Phrase(
                "Files that its tools may read, as name: path.",
                "它的工具可以读取的文件，写成 名称: 路径。",
            ),
        },
        {"output": Phrase("The answer.", "回答。")},
    ),
    "evidence.verify": Description(
        Phrase("Verify against the source", "对照来源核查"),
        Phrase(
            "Checks that the source supports each statement, and can stop the run if not.",
            "核查每条陈述是否有来源支持，不支持时可以中止运行。",
        ),
        {
            "claims": Phrase("The statements to check.", "要核查的陈述。"),
            "against": Phrase(
                "A document that was read, or the text itself. Never a path.",
                "已读取的文档，或文本本身，不能是路径。",
            ),
            "require_supported": Phrase(
                "Fail unless every statement is supported.", "只要有陈述未获支持，就判为失败。"
            ),
            "require_quote": Phrase(
                "Each statement must bring its own quote.", "每条陈述都必须自带引文。"
            ),
            "recheck": Phrase(
                "Warn if the file has changed since it was read.", "文件在读取后有改动时给出提醒。"
            ),
        },
        {
            "verdicts": Phrase(
                "For each statement: claim, verdict, quote and reason.",
                "每条陈述的 claim、verdict、quote 和 reason。",
            )
        },
    ),
    "files.write": Description(
        Phrase("Write a file", "写入文件"),
        Phrase("Saves text as a file, once you approve.", "经你批准后，把文本保存为文件。"),
        {
            "folder": Phrase("The folder, as a full path.", "文件夹的完整路径。"),
            "path": Phrase("The file's name in that folder.", "文件在该文件夹中的名称。"),
            "text": Phrase("What the file holds.", "文件的内容。"),
        },
        {"path": Phrase("Where it was written.", "写入的位置。"), "state": _STATE},
    ),
    "user.ask": Description(
        Phrase("Ask me", "向我提问"),
        Phrase("Waits for your answer in Review.", "在“审核”页等待你的回答。"),
        {
            "question": Phrase("What you are asked.", "要问你的问题。"),
            "choices": Phrase("The answers allowed, if only some are.", "限定可选的回答。"),
        },
        {"answer": Phrase("Your answer.", "你的回答。")},
    ),
    "sources.collect": Description(
        Phrase("List documents", "列出文档"),
        Phrase(
            "Finds the documents in folders, lists and links.", "找出文件夹、列表和链接中的文档。"
        ),
        {
            "paths": Phrase("Files, folders and links.", "文件、文件夹和链接。"),
            "exclude": Phrase("Folders to pass over.", "要跳过的文件夹。"),
            "selection": Phrase("Which items of a list to take.", "选取列表中的哪些条目。"),
        },
        {
            "sources": Phrase("What there is to read.", "可以读取的来源。"),
            "skipped": Phrase("What was passed over, and why.", "跳过的内容及原因。"),
        },
    ),
    "files.read": Description(
        Phrase("Read a plain file", "读取纯文本文件"),
        Phrase("Gives a text file exactly as it is.", "原样给出文本文件的内容。"),
        {
            "path": Phrase("The file's full path.", "文件的完整路径。"),
            "encoding": Phrase("Such as utf-8 or gbk.", "如 utf-8 或 gbk。"),
        },
        {"text": Phrase("The text.", "文件内容。")},
    ),
    "http.request": Description(
        Phrase("Send an HTTP request", "发送 HTTP 请求"),
        Phrase(
            "Calls a web address. All but a plain GET waits for your approval.",
            "访问一个网址。除普通 GET 外，都要经你批准。",
        ),
        {
            "url": Phrase("The address.", "网址。"),
            "method": Phrase("The kind of request.", "请求方法。"),
            "query": Phrase("Added to the address, as name: value.", "查询参数，写成 名称: 值。"),
            "headers": Phrase(
                "As name: value. Write a key as {secret: NAME}.",
                "写成 名称: 值。密钥写成 {secret: NAME}。",
            ),
            "json": Phrase("A body that is sent as JSON.", "以 JSON 发送的请求体。"),
            "body": Phrase("A body that is sent as it is.", "原样发送的请求体。"),
            "timeout_seconds": _TIMEOUT,
            "check": Phrase("Fail on an error status.", "状态码表示出错时判为失败。"),
        },
        {
            "text": Phrase("The reply.", "响应内容。"),
            "json": Phrase("The reply as a value, if it is JSON.", "响应为 JSON 时，解析出的值。"),
            "status": Phrase("Its status code.", "状态码。"),
        },
    ),
    "core.value": Description(
        Phrase("Set a value", "设定一个值"),
        Phrase("Builds a text or a value from earlier results.", "用之前的结果拼出文本或其他值。"),
        {"value": Phrase("Text, or an expression.", "文本或表达式。")},
        {"": Phrase("The value.", "这个值。")},
    ),
    "sql.query": Description(
        Phrase("Query a database", "查询数据库"),
        Phrase("Reads rows from a SQLite file.", "从 SQLite 文件中读取数据行。"),
        _SQL,
        {"rows": Phrase("The rows, each by its columns' names.", "各行数据，以列名为键。")},
    ),
    "sql.execute": Description(
        Phrase("Change a database", "修改数据库"),
        Phrase("Changes a SQLite file, once you approve.", "经你批准后修改 SQLite 文件。"),
        _SQL,
        {"changed": Phrase("How many rows changed.", "改动的行数。"), "state": _STATE},
    ),
    "command.run": Description(
        Phrase("Run a program", "运行程序"),
        Phrase("Runs a program on this machine, once you approve.", "经你批准后在本机运行程序。"),
        {
            "run": Phrase("The program, then each argument.", "先写程序，再写各个参数。"),
            "folder": Phrase("The folder to run it in.", "在哪个文件夹中运行。"),
            "env": Phrase("Variables, as name: value.", "环境变量，写成 名称: 值。"),
            "timeout_seconds": _TIMEOUT,
            "check": Phrase("Fail if the program does.", "程序出错时判为失败。"),
        },
        {
            "stdout": Phrase("What it printed.", "程序的输出。"),
            "stderr": Phrase("Its error messages.", "程序的错误输出。"),
            "status": Phrase("Its exit status.", "退出码。"),
        },
    ),
    "mcp.call": Description(
        Phrase("Call an MCP tool", "调用 MCP 工具"),
        Phrase("Uses a tool of a server that you have set up.", "使用你已配置的服务器上的工具。"),
        {
            "server": Phrase("The server's name.", "服务器的名称。"),
            "tool": Phrase("The tool's name.", "工具的名称。"),
            "arguments": Phrase("What it is given, as name: value.", "参数，写成 名称: 值。"),
        },
        {
            "text": Phrase("The reply.", "回复内容。"),
            "json": Phrase("The reply as a value, if it is JSON.", "回复为 JSON 时，解析出的值。"),
        },
    ),
    "template.render": Description(
        Phrase("Fill in a template", "填充模板"),
        Phrase(
            "Makes text from a template file in the skill's folder.",
            "用技能文件夹中的模板文件生成文本。",
        ),
        {
            "file": Phrase("The template's name.", "模板的文件名。"),
            "data": Phrase("Its values, as name: value.", "模板中的值，写成 名称: 值。"),
        },
        {"text": Phrase("The text.", "生成的文本。")},
    ),
    "core.sleep": Description(
        Phrase("Pause", "暂停"),
        Phrase("Waits before the next step.", "等待一段时间再执行下一步。"),
        {"seconds": Phrase("How long.", "等待多少秒。")},
    ),
}
