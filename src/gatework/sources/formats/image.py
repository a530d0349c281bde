"""Pictures, by OCR. A TIFF may hold many pages."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gatework.sources import limits, print_layout, recognition
from gatework.sources.document_builder import DocumentBuilder
from gatework.sources.failures import BROKEN, TOO_MANY_PAGES
from gatework.sources.recognition import failures
from gatework.sources.recognition.unread_pages import gaps
from gatework.system.install_command import install_command
from gatework.types import Document

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_MEGAPIXELS = 120
_KINDS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "GIF")


def read(data: bytes) -> Document:
    if not recognition.has_ocr():
        raise failures.NEEDS_OCR(command=install_command("media"))
    from gatework.sources.recognition import ocr

    pages = {n: ocr.read(picture, n) for n, picture in enumerate(_pictures(data), 1)}
    unread = [number for number, page in pages.items() if not page.lines]
    if len(unread) == len(pages):
        raise failures.NO_WRITING()
    out = DocumentBuilder()
    headline = print_layout.compose([page.lines for page in pages.values()], out)
    blurred = [number for number, page in pages.items() if page.blurred]
    return out.document("ocr", title=headline, origin="ocr", gaps=gaps(unread, blurred))


def _pictures(data: bytes) -> Iterator["Image"]:
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=_KINDS) as file:
            count = getattr(file, "n_frames", 1) if file.format == "TIFF" else 1
            if count > limits.MAX_PAGES:
                raise TOO_MANY_PAGES(pages=count, limit=limits.MAX_PAGES)
            for index in range(count):
                file.seek(index)
                if file.width * file.height > MAX_MEGAPIXELS * 1_000_000:
                    raise failures.TOO_MANY_PIXELS(megapixels=MAX_MEGAPIXELS)
                yield _opaque(ImageOps.exif_transpose(file))
    except Image.DecompressionBombError as error:
        raise failures.TOO_MANY_PIXELS(megapixels=MAX_MEGAPIXELS) from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise BROKEN(format="PNG/JPEG") from error


def _opaque(picture: "Image") -> "Image":
    from PIL import Image

    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda value: value / 256)
    if picture.has_transparency_data:
        # On grey, both black and white writing shows.
        paper = Image.new("RGBA", picture.size, "darkgrey")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    return picture.convert("RGB")
