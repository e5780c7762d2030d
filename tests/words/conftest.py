import pytest

from melbot.words import read_words


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes as the file list.txt, or as list.txt#key."""
    path = tmp_path_factory.mktemp("words") / "list.txt"

    def read(content, key=None, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_words(path if key is None else f"{path}#{key}", **options)

    return read
