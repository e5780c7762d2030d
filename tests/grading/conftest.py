import io
import struct
import zipfile
import zlib

import pytest
import pyzipper

# Asks the words in the order of the list, so n words cost 1 + 2 + ... + n queries.
IN_ORDER = """
class Node:
    is_leaf = False
    def __init__(self, index): self.index = index
    def get_child(self, response): return Node(self.index + 1)
    def get_query(self): return self.index

class Tree:
    def __init__(self, first=0): self.root = Node(first - 1)
"""


@pytest.fixture
def words():
    return ["abler", "able", "bear", "pear"]


@pytest.fixture
def submission(tmp_path):
    """Write a submission whose my_fit starts with `body`, on line 2, and then asks in order."""

    def write(body="pass", *, after="", name="submit.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        my_fit = f"def my_fit(words, first=0, **options):\n    {body}\n    return Tree(first)\n"
        path.write_text(my_fit + IN_ORDER + after, encoding="utf-8")
        return path

    return write


def zipcrypto(data, password):
    """The old cipher of PKWARE's APPNOTE, section 6.1, which no Python library writes."""
    keys = [0x12345678, 0x23456789, 0x34567890]

    def step(crc, byte):
        return zlib.crc32(bytes([byte]), crc ^ 0xFFFFFFFF) ^ 0xFFFFFFFF

    def update(byte):
        keys[0] = step(keys[0], byte)
        keys[1] = ((keys[1] + (keys[0] & 255)) * 134775813 + 1) & 0xFFFFFFFF
        keys[2] = step(keys[2], keys[1] >> 24)

    for byte in password:
        update(byte)
    for byte in data:
        yield byte ^ ((keys[2] | 2) * ((keys[2] | 2) ^ 1) >> 8 & 255)
        update(byte)


def zipcrypto_archive(name, source, password):
    """One stored member: written with its 12-byte header as plain data, then marked encrypted."""
    crc, buffer = zlib.crc32(source), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, bytes(zipcrypto(bytes([crc >> 24] * 12) + source, password)))
    content = bytearray(buffer.getvalue())
    for flags in (6, content.rindex(b"PK\1\2") + 8):
        content[flags] |= 1
        struct.pack_into("<3I", content, flags + 8, crc, len(source) + 12, len(source))
    return content


@pytest.fixture
def write_zip(tmp_path):
    def write(name, members, password=None, cipher="aes", method=zipfile.ZIP_DEFLATED):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if password and cipher == "zipcrypto":
            [member] = members.items()
            path.write_bytes(zipcrypto_archive(*member, password.encode()))
            return path
        encryption = pyzipper.WZ_AES if password else None
        with pyzipper.AESZipFile(path, "w", method, encryption=encryption) as archive:
            archive.setpassword(password and password.encode())
            for member in members.items():
                archive.writestr(*member)
        return path

    return write
