"""The one way from bytes to text."""

from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

# Taken from both ends: enough to reach past a page's scripts.
_SAMPLE_BYTES = 2**18


def decode(data: bytes) -> str:
    """Read UTF-8 if the bytes are that, else what they look like. Declared labels often lie."""
    guess = detect_encoding(data, max_len=_SAMPLE_BYTES, html5_compatible=False)
    # A word or two is too little to tell by, and then the likeliest is what Russian Windows saves.
    detected = map_encoding_to_html5(guess or "", fallback_utf8=False) or "cp1251"
    return bytes_to_str(data, "utf-8", errors="replace", fallback_encodings=[detected])
