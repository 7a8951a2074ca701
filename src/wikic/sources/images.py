"""Opening and scaling pictures, within a limit on their pixels."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps

from wikic.errors import SourceError

MOST_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP")
_LONGEST_SHOWN = 2000


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError:
        raise _too_large() from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise SourceError("It is a picture that is damaged or cut short. Get a new copy.") from None


def _too_large() -> SourceError:
    return SourceError(f"The picture has more than the limit of {MOST_PIXELS // 10**6} million pixels. Scale it down.")


def check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise _too_large()


def count_pages(data: bytes) -> int:
    """Only a TIFF has several. The frames of an animation are not pages."""
    with _explained(), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
        return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1


def opened(data: bytes, page: int = 0) -> Image.Image:
    """The picture the right way up, on white where it is transparent."""
    with _explained(), Image.open(io.BytesIO(data), formats=_FORMATS) as image:
        image.seek(page)
        check_size(*image.size)
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I;16"):
            return upright.point(lambda value: value / 256).convert("L")
        if not upright.has_transparency_data:
            return upright.convert("RGB")
        return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA")).convert("RGB")


def as_jpeg(image: Image.Image) -> bytes:
    """A copy that is small enough to store for each page, or to send to a model."""
    small, data = image.convert("RGB"), io.BytesIO()
    small.thumbnail((_LONGEST_SHOWN, _LONGEST_SHOWN))
    small.save(data, "JPEG", quality=75)
    return data.getvalue()


def for_a_model(data: bytes) -> bytes:
    """A PNG or JPEG of a size that models take. One that is so already stays as it is."""
    image = opened(data)
    fits = max(image.size) <= _LONGEST_SHOWN and len(data) < 3_000_000
    return data if fits and data.startswith((b"\x89PNG", b"\xff\xd8")) else as_jpeg(image)
