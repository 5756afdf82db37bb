"""The one way from bytes to text."""

from resiliparse.parse.encoding import bytes_to_str, detect_encoding

# Taken from both ends: enough to reach past a page's scripts.
_SAMPLE_BYTES = 2**18


def decode(data: bytes) -> str:
    """Read UTF-8 if the bytes are that, else what they look like. Declared labels often lie."""
    detected = detect_encoding(data, max_len=_SAMPLE_BYTES) or "utf-8"
    return bytes_to_str(data, "utf-8", errors="replace", fallback_encodings=[detected])
