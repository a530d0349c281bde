"""Why a picture or a recording gave no text, or only part of it."""

from gatework.sources.failures import FailureKind
from gatework.types import Phrase

NEEDS_OCR = FailureKind(
    "needs_ocr",
    "Reading pictures needs OCR. Run: {command}",
    "读取图片需要 OCR（文字识别）。请运行：{command}",
)
NEEDS_SPEECH = FailureKind(
    "needs_speech",
    "Reading audio or video needs Whisper. Run: {command}",
    "读取音频或视频需要 Whisper。请运行：{command}",
)
NO_MODEL = FailureKind(
    "needs_speech",
    "The speech model {model} is not available ({cause}). Set HF_ENDPOINT to a mirror of the "
    "Hugging Face hub, or GATEWORK_WHISPER_MODEL to a folder with a Whisper model.",
    "语音模型 {model} 不可用（{cause}）。请把 HF_ENDPOINT 设为 Hugging Face 的镜像地址，"
    "或把 GATEWORK_WHISPER_MODEL 设为存有 Whisper 模型的文件夹。",
)
NO_WRITING = FailureKind(
    "empty",
    "OCR found no readable text. If there is some, scan or photograph it more sharply.",
    "OCR 没有识别出文字。如果确有文字，请重新扫描或拍得更清晰。",
)
NO_SOUND = FailureKind(
    "empty",
    "The file has no sound track. Download it again with sound, or give its subtitles.",
    "文件没有音轨。请重新下载带声音的版本，或提供字幕文件。",
)
NO_SPEECH = FailureKind(
    "empty",
    "No speech could be made out in the recording. Play it to check that it is the right one.",
    "录音里没有能听清的说话声。请播放一下，确认文件是否正确。",
)
TOO_MANY_PIXELS = FailureKind(
    "too_large",
    "The picture is over the limit of {megapixels} megapixels. Shrink it or split it.",
    "图片超过 {megapixels} 百万像素的上限。请缩小或拆分。",
)
TOO_LONG = FailureKind(
    "too_large",
    "The recording is over the limit of {hours} hours. Split it.",
    "录音超过 {hours} 小时的上限。请拆分。",
)

PAGES_NEED_OCR = Phrase(
    "These pages have no readable text: {pages}. To read them with OCR, run: {command}",
    "这些页没有可读取的文字：{pages}。如需 OCR（文字识别），请运行：{command}",
)
PAGES_UNREAD = Phrase(
    "These pages have no readable text: {pages}. OCR found none either; look at the original.",
    "这些页没有可读取的文字：{pages}。OCR 也未能识别，请查看原件。",
)
PAGES_BLURRED = Phrase(
    "Some lines on these pages were too unclear for OCR: {pages}. Look at the original.",
    "这些页有部分文字太模糊，OCR 未能识别：{pages}。请查看原件。",
)
SOUND_UNCLEAR = Phrase(
    "The recording is damaged or unclear near {times}, and what is said there may be missing.",
    "录音在 {times} 附近有损坏或听不清，那里的内容可能缺失。",
)
