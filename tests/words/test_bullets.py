import pytest

from melbot import MelbotError

LISTS = {
    "yaml": "words:\n  - fig\n  - plum\n",
    "yaml document": "---\n# fruit\nwords:\n- 'fig'\n- \"plum\"  # red\n...\n",
    "yaml on one line": "words: [fig, 'plum']  # red\n",
    "markdown": "# Fruit\n\n* fig\n* `plum`\n",
    "nested": "+ fig\n    + plum\n",
    "pasted": "•\tFig\r\n•\tPlum\r\n",
    "numbered": "1) fig\n2) plum\n",
}
TWO = "en:\n  answers:\n    - fig\n  guesses:\n    - plum\nde:\n  guesses:\n    - feige\n"


@pytest.mark.parametrize("content", LISTS.values(), ids=LISTS)
def test_a_bullet_is_no_part_of_the_word(read, content):
    found = read(content)
    assert found.words == ("fig", "plum")
    assert len(found.notices) == ("words:" in content)


def test_what_stands_above_the_list_gets_a_notice(read):
    found = read("Some fruit\n\n- fig\n- plum\n")
    assert found.words == ("fig", "plum")
    assert ["line 1" in notice for notice in found.notices] == [True]


def test_front_matter_holds_no_words(read):
    found = read("---\ntitle: Fruit\ntags:\n  - games\n---\n- fig\n- plum\n")
    assert found.words == ("fig", "plum")
    assert read("---\nwords:\n- fig\n- plum\n---\n").words == ("fig", "plum")


def test_a_line_without_a_bullet_is_a_heading(read):
    content = "- fig\n- plum\n\nBirds\n- crane\n"
    assert read(content).words == ("fig", "plum", "crane")
    assert "line 4, 'Birds', and any other" in read(content).notices[0]
    assert "birds" in read(content, header=False)


def test_a_list_on_one_line_is_one_of_several(read):
    content = "answers: [fig, plum]\nguesses:\n  - crane\n"
    with pytest.raises(MelbotError, match="several lists"):
        read(content)
    assert read(content, "answers").words == ("fig", "plum")


@pytest.mark.parametrize("ending", ["txt", "yaml"])
def test_yaml_records_are_a_table_and_no_word_is_a_truth_value(read, ending):
    found = read("- word: no\n  count: 3\n- word: on\n  count: 5\n", ending=ending)
    assert found.weights() == {"no": 3, "on": 5}


def test_damaged_yaml_is_refused_with_its_place(read):
    with pytest.raises(MelbotError, match=r"not valid YAML: .*line 2"):
        read("words: [fig,\n plum: : }", ending="yml")


def test_several_lists_are_picked_by_key(read):
    with pytest.raises(MelbotError, match=r"(?s)several lists.*#en\.answers.*#de\.guesses"):
        read(TWO)
    assert (read(TWO, "answers").words, read(TWO, "de.guesses").words) == (("fig",), ("feige",))
    with pytest.raises(MelbotError, match="has no column 'all'"):
        read(LISTS["yaml"], "all")


def test_an_invalid_item_has_its_place(read):
    with pytest.raises(MelbotError, match="item 2: 'e-mail'"):
        read("words:\n- fig\n- e-mail\n- plum\n")


def test_a_minus_without_a_space_is_no_bullet(read):
    assert read("-1\n-2\n", symbols=True).words == ("-1", "-2")
