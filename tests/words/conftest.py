import pytest

from melbot.words import read_words


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes as the file list.txt, or with another ending, or as list.txt#key."""
    folder = tmp_path_factory.mktemp("words")

    def read(content, key=None, ending="txt", **options):
        path = folder / f"list.{ending}"
        path.unlink(missing_ok=True)  # Writing over a file may wait for the disk.
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_words(path if key is None else f"{path}#{key}", **options)

    return read
