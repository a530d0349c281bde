"""What is wrong with a page. The scripts name the phrases in `SCRIPTED`, and give their fields."""

from gatework.types import Phrase

NO_START = Phrase(
    "The browser did not start ({detail}). Check that it opens.",
    "浏览器未能启动（{detail}）。请确认它能打开。",
)
NO_PAGE = Phrase("There is no {page}. Write it.", "没有 {page}，请编写它。")
IN_THE_DARK = Phrase("In the dark scheme: {fault}", "深色模式下：{fault}")
NEVER_APPEARS = Phrase(
    "With reduced motion, {text!r} never appears. Show it without the animation.",
    "开启“减少动态效果”后，{text!r} 始终不出现。请让它不依赖动画也能显示。",
)
BUSY = Phrase(
    "It was still busy after {seconds:g} seconds. Look for an endless loop.",
    "页面过了 {seconds:g} 秒仍在运行。请检查是否有死循环。",
)
CRASHED = Phrase(
    "It crashed or left before it could be checked ({detail}).",
    "页面在检查完成之前崩溃或跳走了（{detail}）。",
)
NOT_AN_IMAGE = Phrase("{path} is not an image that can be shown.", "{path} 不是能够显示的图片。")
NO_ANCHOR = Phrase(
    "{path} has no element with the id {anchor!r}.", "{path} 中没有 id 为 {anchor!r} 的元素。"
)
MISSING = Phrase(
    "{path} is not among the site's files. Add it, or correct the path.",
    "网站的文件中没有 {path}。请添加它，或修正路径。",
)
OUTSIDE = Phrase(
    "{path} is not among the site's files. Use a relative path.",
    "网站的文件中没有 {path}。请使用相对路径。",
)
FOREIGN = Phrase(
    "It asks another host for {url}. Put the file in the site, or do without.",
    "页面向其他主机请求了 {url}。请把该文件放进网站，或不再使用它。",
)
SCRIPT_ERROR = Phrase("{said}", "脚本出错：{said}")
SCRIPTED = {
    # axe-core's own words are in English alone.
    "rule": Phrase("{said} ({rule}).", "不符合无障碍规则 {rule}：{said}。"),
    "contrast": Phrase("{said}", "文字与背景的对比度不足：{said}"),
    "same-colour": Phrase("The text has its background's colour.", "文字与背景的颜色相同。"),
    "pictured": Phrase(
        "Contrast cannot be measured over an image or a gradient. Judge it by eye.",
        "图片或渐变上的对比度无法测量，请用肉眼判断。",
    ),
    "wider": Phrase(
        "It reaches {past}px past the {width}px screen, so the page scrolls sideways.",
        "它超出 {width}px 宽的屏幕 {past}px，页面因此会横向滚动。",
    ),
    "cut-by-screen": Phrase(
        '"{text}" is cut off by {cut}px at the edge of the {width}px screen.',
        "“{text}”在 {width}px 宽的屏幕边缘被截去 {cut}px。",
    ),
    "cut-by-box": Phrase(
        '"{text}" is cut off by {cut}px at the edge of {box}.',
        "“{text}”在 {box} 的边缘被截去 {cut}px。",
    ),
    "no-viewport": Phrase(
        'Phones will shrink it. Add <meta name="viewport" content="width=device-width">.',
        '手机会把页面缩小显示。请添加 <meta name="viewport" content="width=device-width">。',
    ),
    "still-runs": Phrase(
        "With reduced motion, {name} still runs. Turn it off under prefers-reduced-motion.",
        "开启“减少动态效果”后，{name} 仍在播放。请在 prefers-reduced-motion 下关闭它。",
    ),
    "unnamed-still-runs": Phrase(
        "With reduced motion, an animation still runs. Turn it off under prefers-reduced-motion.",
        "开启“减少动态效果”后，仍有动画在播放。请在 prefers-reduced-motion 下关闭它。",
    ),
    "invisible": Phrase(
        "Most of the text stays invisible, even after scrolling. Make it show.",
        "即使滚动页面，大部分文字仍不可见。请让它们显示出来。",
    ),
}
