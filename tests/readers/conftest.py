import pytest

import svodka


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """Save a file and read it, in Moscow time."""

    def run(name, content, **options):
        return svodka.read(save(name, content), timezone="Europe/Moscow", **options)

    return run
