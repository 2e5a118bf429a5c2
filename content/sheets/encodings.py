"""The text of a CSV file. Spreadsheets save these in the code page of their country."""

from __future__ import annotations

import re

from content.problems import Mark, Problems
from content.reading.data import Unreadable
from content.reading.text import decode

_CODE_PAGES = ["gb18030", "cp932", "cp949", "cp950", "cp1251", "cp1252"]
_SAMPLE_BYTES = 64 * 1024
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_WESTERN = re.compile("[\0-\x7f\xa0°µ§«»€£–—‘’“”„…À-ÿŒœ]*")  # noqa: RUF001
_CLEAR_COHERENCE = 0.4


def decode_csv(data: bytes, name: str, problems: Problems) -> str:
    try:
        return decode(data, name)
    except Unreadable:
        replaced = data.decode("utf-8", "replace")
        faults = replaced.count("\ufffd")
        others = len(replaced) - len(replaced.encode("ascii", "ignore")) - faults
        # What is Unicode but for a few bytes is damaged, and not in a code page.
        is_unicode = others > 4 * faults or b"\0" in data or replaced.startswith("\ufeff")
        encoding = None if is_unicode else _guess(data)
        if encoding is None:
            raise
    message = (
        f"the file is not Unicode, and was read as {encoding}; if that is wrong, save as UTF-8"
    )
    problems.warning(Mark(name), message)
    return decode(data.decode(encoding).encode(), name)


def _decodes(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _guess(data: bytes) -> str | None:
    """Sheets hold too few words for statistics alone, so the two plain cases are tried first."""
    from charset_normalizer import from_bytes

    runs = _HIGH_RUN.findall(data[:_SAMPLE_BYTES])
    is_common_chinese = _decodes(data, "gb2312") is not None
    western = _decodes(data, "cp1252")
    has_lone_accents = western and _WESTERN.fullmatch(western) and all(len(r) < 3 for r in runs)
    if has_lone_accents and not is_common_chinese:
        return "cp1252"
    possible = [each for each in _CODE_PAGES if _decodes(data, each) is not None]
    if not possible:
        return None
    fields = re.split(rb"[,;\t\r\n]+", data[:_SAMPLE_BYTES])
    words = b" ".join(each for each in fields if not each.isascii())
    best = from_bytes(words, cp_isolation=possible).best()
    is_clear = best is not None and best.coherence >= _CLEAR_COHERENCE
    if best is None or (is_common_chinese and not is_clear):
        return "gb18030" if "gb18030" in possible else None
    return best.encoding if best.encoding in possible else None
