"""A pool's picture in a form that any browser shows. A file that is no picture is never sent."""

from io import BytesIO
from pathlib import Path

from alcs_cdtm.io.picture_files import Unreadable, longer_side, pixels, read_picture

_SHOWN_AS_THEY_ARE = ("JPEG", "PNG", "WEBP", "GIF")
_ON_ITS_SIDE = (5, 6, 7, 8)  # among the EXIF orientations
_LOSSLESS_SIDE = 512


def picture_to_show(path: Path, side: int) -> tuple[bytes, str]:
    """Return the content and its media type. A picture far larger than `side` is scaled to it."""
    from PIL import ExifTags, Image

    if (longer := longer_side(path)) is None:
        raise Unreadable("not a picture")
    with Image.open(BytesIO(content := read_picture(path))) as picture:
        is_plain = picture.mode in ("RGB", "L", "P") and not picture.has_transparency_data
        if picture.format in _SHOWN_AS_THEY_ARE and is_plain and longer <= 2 * side:
            return content, Image.MIME[picture.format]
        side = min(side, longer)
        width, height = (max(round(each * side / longer), 1) for each in picture.size)
        is_turned = picture.getexif().get(ExifTags.Base.Orientation) in _ON_ITS_SIDE
        if is_turned and picture.format != "TIFF":  # whose size is given upright
            width, height = height, width
    # These are the pixels that the model sees, with their proportions given back.
    shown, kind = BytesIO(), "PNG" if side <= _LOSSLESS_SIDE else "JPEG"
    Image.fromarray(pixels(path, side)).resize((width, height)).save(shown, kind, quality=90)
    return shown.getvalue(), Image.MIME[kind]
