from itertools import islice, product
from string import ascii_lowercase

import pytest

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_LETTERS, MAX_WORDS
from melbot.words.list_file import MAX_BYTES, MAX_ENTRIES


@pytest.mark.parametrize("letter", ["a", "e\u0301", "क"])
def test_letters(read, letter):
    assert len(read(f"fig\n{letter * MAX_LETTERS}\n")[1]) == MAX_LETTERS
    with pytest.raises(MelbotError, match=r"line 2: .* limit of 64 letters"):
        read(f"fig\n{letter * (MAX_LETTERS + 1)}\n")


@pytest.mark.slow
def test_words(read):
    text = "\n".join(map("".join, islice(product(ascii_lowercase, repeat=5), MAX_WORDS)))
    assert len(read(text)) == MAX_WORDS
    with pytest.raises(MelbotError, match="2,000,001 words, more than the limit of 2,000,000"):
        read(text + "\nfig")


@pytest.mark.slow
def test_bytes(read):
    content = b"fig\n#".ljust(MAX_BYTES)
    assert read(content).words == ("fig",)
    with pytest.raises(MelbotError, match="limit of 64 MiB"):
        read(content + b" ")


@pytest.mark.slow
def test_lines(read):
    assert read("fig" + "\n" * MAX_ENTRIES).words == ("fig",)
    with pytest.raises(MelbotError, match="lines, more than the limit of 5,000,000"):
        read("fig" + "\n" * (MAX_ENTRIES + 1))


@pytest.mark.parametrize("form", ["{}", "[{}]"])
@pytest.mark.slow
def test_entries(read, form):
    with pytest.raises(MelbotError, match="entries, more than the limit of 5,000,000"):
        read(form.format(",".join(['"fig"'] * (MAX_ENTRIES + 1))))


@pytest.mark.parametrize(
    "content",
    [
        "fig\na" + "\u0301\u0323" * 200_000,
        "fig,1\nplum,2\npear," + "9" * 10_000,
        'fig,1\nplum,2\n"' + "a" * 200_000 + '",3',
        "[" + "9" * 10_000 + "]",
    ],
    ids=["marks", "count", "cell", "json number"],
)
def test_an_enormous_entry_gets_a_short_message(read, content):
    with pytest.raises(MelbotError) as caught:
        read(content)
    assert len(str(caught.value)) < 600
