"""Turn the bytes of a user's file into text."""

from vereda.errors import NeedsChoice

_LIKELY_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # a few short names cannot tell others apart


def decode(content: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text and its encoding. Unless one is given, it is Unicode or Windows' Western one."""
    from charset_normalizer import from_bytes

    candidates = [encoding] if encoding else _LIKELY_ENCODINGS
    best = from_bytes(content, cp_isolation=candidates, threshold=99).best()
    if best is None:
        raise NeedsChoice(
            f"{name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Save it as "
            "UTF-8, or give its encoding, such as cp1251.",
            "encoding",
        )
    return str(best), best.encoding


def encoding_notes(name: str, encoding: str) -> tuple[str, ...]:
    """What to tell the user about an encoding that nobody stated."""
    note = (
        f"{name} is not UTF-8 and was read as Windows-1252. If names look wrong, give its encoding."
    )
    return (note,) if encoding == "cp1252" else ()
