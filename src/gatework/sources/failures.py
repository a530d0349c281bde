"""Why a source gave no text: a stable code, and words that name the cause and the remedy."""

from dataclasses import dataclass

from gatework.system.windows_files import remedy_on_windows
from gatework.types import Extraction, Phrase, Source


class NotRead(Exception):
    """Raised while reading; `Reader` turns it into an `Extraction`."""

    def __init__(self, code: str, reason: Phrase) -> None:
        super().__init__(reason.en)
        self.code = code
        self.reason = reason

    def of(self, source: Source) -> Extraction:
        return Extraction(source, code=self.code, reason=self.reason)


@dataclass(frozen=True)
class FailureKind:
    """A kind of failure. Call it with the fields of its words to get the exception."""

    code: str
    en: str
    zh: str

    def __call__(self, **fields: object) -> NotRead:
        return NotRead(self.code, Phrase(self.en, self.zh).fill(**fields))


MISSING = FailureKind(
    "missing",
    "There is no such file or folder. Check the path, and put it in quotes if it has spaces.",
    "找不到这个文件或文件夹。请检查路径；路径含空格时请加引号。",
)
NO_MATCH = FailureKind(
    "missing",
    "No file matches this pattern. Check the folder and the extension.",
    "没有文件符合这个通配符。请检查文件夹和扩展名。",
)
UNREADABLE = FailureKind(
    "unreadable",
    "It cannot be opened ({detail}). Check its permissions, and close any program that holds it.",
    "无法打开（{detail}）。请检查权限，并关闭正在占用它的程序。",
)
NO_WORKER = FailureKind(
    "unreadable",
    "The process that reads files did not start ({detail}). Free some memory and try again.",
    "读取文件的进程未能启动（{detail}）。请释放一些内存后重试。",
)
EMPTY = FailureKind(
    "empty",
    "The file has no text. Check that it was saved completely.",
    "文件里没有文字。请确认它已完整保存。",
)
EMPTY_FOLDER = FailureKind(
    "empty",
    "The folder has no files to read. Put saved pages or documents in it, or name another.",
    "文件夹里没有可读的文件。请放入保存的网页或文档，或换一个文件夹。",
)
EMPTY_PAGE = FailureKind(
    "empty",
    "The page has no article text. Let it load in your browser, then save it as a complete page.",
    "网页里没有正文。请在浏览器中等它加载完，再以“网页，全部”格式保存。",
)
UNSUPPORTED = FailureKind(
    "unsupported",
    "This kind of file cannot be read. Save it as one of: {formats}.",
    "无法读取这类文件。请另存为以下格式之一：{formats}。",
)
NOT_A_FILE = FailureKind(
    "unsupported",
    "This is not an ordinary file. Name a saved page or document.",
    "这不是普通文件。请指定保存的网页或文档。",
)
NOT_TEXT = FailureKind(
    "unsupported",
    "The file holds binary data, or text in an unknown encoding. Save it again as UTF-8 text.",
    "文件内容是二进制数据，或编码无法识别。请重新保存为 UTF-8 文本。",
)
BROKEN = FailureKind(
    "broken",
    "The file is damaged, or is not really {format}. Download or save it again.",
    "文件已损坏，或并非真正的 {format}。请重新下载或保存。",
)
CRASHED = FailureKind(
    "broken",
    "The parser failed on this file ({detail}). Save it again, or in another format.",
    "解析这个文件时出错（{detail}）。请重新保存，或换一种格式。",
)
ENCRYPTED = FailureKind(
    "encrypted",
    "The file needs a password. Open it, and save a copy without one.",
    "文件有密码保护。请打开后另存一份不带密码的副本。",
)
COPY_PROTECTED = FailureKind(
    "encrypted",
    "The book is copy-protected (DRM), so only its seller's app can read it. Use a DRM-free copy.",
    "这本书有数字版权保护（DRM），只能在销售方的应用中阅读。请改用不带 DRM 的版本。",
)
ONLY_PICTURES = FailureKind(
    "needs_ocr",
    "The file holds pictures and no text. Export it as a PDF, and give that file for OCR.",
    "文件里只有图片，没有文字。请导出为 PDF，再提供该文件进行 OCR（文字识别）。",
)
TOO_LARGE = FailureKind(
    "too_large",
    "The file is over the limit of {megabytes} MB. Split it, or save it without pictures.",
    "文件超过 {megabytes} MB 的上限。请拆分，或去掉图片后保存。",
)
UNPACKS_TOO_LARGE = FailureKind(
    "too_large",
    "Unpacked, the file is over a limit ({limit}). Split it, or save it without pictures.",
    "文件解压后超过上限（{limit}）。请拆分，或去掉图片后保存。",
)
TOO_MANY_PAGES = FailureKind(
    "too_large",
    "The file has {pages} pages, and the limit is {limit}. Split it.",
    "文件有 {pages} 页，上限是 {limit} 页。请拆分。",
)
TOO_MANY_ROWS = FailureKind(
    "too_large",
    "The file has more than {limit:,} rows. Keep the rows that matter, or split it.",
    "文件超过 {limit:,} 行的上限。请只保留需要的行，或拆分。",
)
TIMEOUT = FailureKind(
    "timeout",
    "Reading took more than {seconds:g} seconds. Split the file, or save it in another format.",
    "读取超过了 {seconds:g} 秒。请拆分文件，或换一种格式保存。",
)


def from_os_error(error: OSError) -> NotRead:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        too_long = remedy_on_windows(error)
        return NotRead(UNREADABLE.code, too_long) if too_long else MISSING()
    return UNREADABLE(detail=error.strerror or error)
