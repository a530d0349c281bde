"""Why a link gave no text."""

from gatework.sources.failures import FailureKind, NotRead
from gatework.types import Phrase

NOT_HTTP = FailureKind(
    "unsupported",
    "Only whole http and https addresses are opened. Correct the link, or give a saved file.",
    "只会打开完整的 http 和 https 链接。请修正链接，或提供保存好的文件。",
)
PRIVATE = FailureKind(
    "private",
    "The link leads to {host}, on this computer or a private network. "
    "If you trust it, turn on the setting allow_private.",
    "链接指向 {host}，它位于本机或内网。如果你信任它，请打开 allow_private 设置。",
)
NOT_SET_UP = FailureKind(
    "no_browser",
    "No browser was set up to open links. Save the page (Ctrl+S), and give that file.",
    "没有设置用来打开链接的浏览器。请保存网页（Ctrl+S），再提供保存的文件。",
)
NO_BROWSER = FailureKind(
    "no_browser",
    "Chrome, Edge or Chromium was not found. Install one, or set `browser` to its path.",
    "找不到 Chrome、Edge 或 Chromium。请安装其中之一，或在 browser 设置中填写它的路径。",
)
NO_PROGRAM = FailureKind(
    "no_browser",
    "There is no browser at {program}. Correct the setting `browser`.",
    "{program} 处没有浏览器。请修正 browser 设置。",
)
NO_START = FailureKind(
    "no_browser",
    "The browser did not start ({detail}). Check that it opens, and close any window of it "
    "that uses {profile}.",
    "浏览器未能启动（{detail}）。请确认它能打开，并关闭正在使用 {profile} 的窗口。",
)
NO_CONNECTION = FailureKind(
    "no_browser",
    "No browser answers at the debugging address. Start it, or remove the setting `browser_cdp`.",
    "调试地址上没有浏览器响应。请启动它，或去掉 browser_cdp 设置。",
)
NO_DISPLAY = FailureKind(
    "no_display",
    "There is no screen to show a browser on. Run this on a desktop.",
    "没有可以显示浏览器的屏幕。请在桌面环境中运行。",
)
PROFILE_IN_USE = FailureKind(
    "browser_busy",
    "Gatework's browser profile is in use. Close its login window, or let the other run finish "
    "reading, and try again.",
    "Gatework 的浏览器配置正被占用。请关闭登录窗口，或等另一个任务读完后重试。",
)
DIED = FailureKind(
    "unreachable",
    "The browser or its tab closed while the page was open. Try again.",
    "读取页面时浏览器或标签页被关闭了。请重试。",
)
UNREACHABLE = FailureKind(
    "unreachable",
    "The page did not load ({detail}). Check the link, your network and your proxy.",
    "网页未能加载（{detail}）。请检查链接、网络和代理。",
)
TIMEOUT = FailureKind(
    "timeout",
    "The page did not load in {seconds:g} seconds. Check your network, or save it from your "
    "browser and give that file.",
    "网页在 {seconds:g} 秒内未能加载。请检查网络，或在浏览器中保存后提供文件。",
)
CUT_SHORT = FailureKind(
    "unreachable",
    "The download broke off. Check your network, and try again.",
    "下载中断了。请检查网络后重试。",
)
GONE = FailureKind(
    "missing",
    "The site has no such page (HTTP {status}). Check the link, or look for another copy.",
    "网站上没有这个页面（HTTP {status}）。请检查链接，或另找一份原文。",
)
HTTP_ERROR = FailureKind(
    "unreachable",
    "The site answered with an error (HTTP {status}). Try again later.",
    "网站返回了错误（HTTP {status}）。请稍后重试。",
)
WALL = FailureKind(
    "blocked",
    "The site asks for a login or a check ({detail}). Run `gatework browser login {site}`, "
    "clear it there, and try again.",
    "网站要求登录或验证（{detail}）。请运行 `gatework browser login {site}`，完成后重试。",
)
PAUSED = FailureKind(
    "paused",
    "{host} keeps asking for a login or a check, so its links are paused. "
    "Run `gatework browser login {site}`, and clear it there.",
    "{host} 接连要求登录或验证，它的链接已暂停。请运行 `gatework browser login {site}` 完成验证。",
)
SHOWN_IN_PLACE = Phrase("shown in place of the article", "没有显示正文")
STILL_GROWING = Phrase(
    "The page was still loading more when it was read, so its end may be missing.",
    "读取时网页仍在加载更多内容，结尾可能不完整。",
)
WALL_STATUSES = (401, 403, 412, 429)


def from_status(status: int) -> NotRead:
    return (GONE if status in (404, 410) else HTTP_ERROR)(status=status)


class Walled(Exception):
    """A page that a person could get past by logging in or passing a check."""

    def __init__(self, detail: str | Phrase) -> None:
        super().__init__(detail)
        self.detail = detail
