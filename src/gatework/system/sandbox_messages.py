"""What to add to an error that an agent's sandbox may have caused."""

from gatework.types import Phrase

MAY_NOT_WRITE = Phrase(
    "In an agent's sandbox, ask the user to allow that folder (in Codex, `--add-dir`), or to let "
    "this command run outside it.",
    "如果是在智能体的沙箱中，请让用户允许写入该文件夹（Codex 用 `--add-dir`），"
    "或允许这条命令在沙箱之外运行。",
)
