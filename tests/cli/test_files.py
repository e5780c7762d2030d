"""The reading and writing that every command goes through."""

import io
import os
import sys
from contextlib import redirect_stdout

import pytest

from melbot import MelbotError
from melbot.files import MIB, read_bytes, write_text


@pytest.mark.parametrize("source", ["big", "-"])
def test_just_under_and_just_over_the_limit(folder, monkeypatch, source):
    def read(size):
        (folder / "big").write_bytes(b"x" * size)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"x" * size)))
        return read_bytes(source, 2 * MIB)

    assert read(2 * MIB) == b"x" * 2 * MIB
    with pytest.raises(MelbotError, match="larger than the limit of 2 MiB"):
        read(2 * MIB + 1)


def test_a_generous_limit_reserves_no_memory(folder):
    assert read_bytes("words.txt", 1 << 60).startswith(b"able")


def test_a_file_keeps_its_mode_and_its_links(folder):
    (folder / "words.txt").chmod(0o600)
    (folder / "link").symlink_to("words.txt")
    write_text("link", "new")
    assert (folder / "link").is_symlink()
    assert (folder / "words.txt").read_text() == "new"
    assert (folder / "words.txt").stat().st_mode & 0o777 == 0o600


def test_a_read_only_file_is_not_replaced(folder, monkeypatch):
    # Permissions do not bind root, as whom the tests may run.
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != "words.txt")
    with pytest.raises(MelbotError, match="it is read-only"):
        write_text("words.txt", "new")


@pytest.mark.parametrize("path", ["", ".", "new/", "loop/x", "a\0b", "x" * 999], ids=len)
def test_impossible_paths_are_explained(folder, path):
    (folder / "loop").symlink_to("loop")
    with pytest.raises(MelbotError, match="cannot write"):
        write_text(path, "text")
    with pytest.raises(MelbotError, match="cannot read"):
        read_bytes(path, MIB)


def test_standard_output_may_be_text_only():
    with redirect_stdout(io.StringIO()) as out:
        write_text("-", "café")
    assert out.getvalue() == "café"
