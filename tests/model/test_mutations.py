"""Whatever happens to a file, reading it gives a sound model or our own error."""

import json
import random
import re

import pytest

from melbot import MelbotError, evaluate, export, import_strategy, load
from melbot.model.model_file import model_json

TOKENS = [*'0123456789,;:"[]{}#-_ \t\n\0éab', "", "1e999", "null", "9" * 30, "GGGGG"]
VALUES = [None, True, -1, 0, 1, 2**64, 1.5, float("nan"), "", "a_", "wordle", [], [[]], {}]


def mutated_text(text, chance):
    parts = re.split(chance.choice([r"(\n)", r"(\W)", r"(?=.)"]), text)
    here, there = chance.randrange(len(parts)), chance.randrange(len(parts))
    match chance.randrange(4):
        case 0:
            parts[here] = chance.choice(TOKENS)
        case 1:
            parts[here] = parts[there]
        case 2:
            parts[here], parts[there] = parts[there], parts[here]
        case 3:
            del parts[here:]
    return "".join(parts)


def mutated_value(text, chance):
    fields = value = json.loads(text)
    while True:
        holder = value
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        value = holder[key]
        if not isinstance(value, dict | list) or chance.random() < 0.2:
            holder[key] = chance.choice(VALUES)
            return json.dumps(fields)


def survivors(read, texts, saved):
    """The models that `read` accepts, once the referee has agreed with their paths."""
    models = []
    for text in dict.fromkeys(texts):
        try:
            model = read(saved(text))
        except MelbotError as error:
            assert "saved" in str(error)
            continue
        paths = [model.path(secret) for secret in model.secrets]
        assert [(played.queries, played.won) for played in evaluate(model).rounds] == [
            (len(path), path[-1] == secret)
            for secret, path in zip(model.secrets, paths, strict=True)
        ]
        models.append(model)
    assert 0 < len(models) < len(set(texts))
    return models


@pytest.mark.parametrize("mutate", [mutated_text, mutated_value])
def test_model_files(model, mutate, saved):
    chance, text = random.Random(0), model_json(model)
    texts = [mutate(text, chance) for _ in range(100)]
    for loaded in survivors(lambda path: load(path, rules=model.rules), texts, saved):
        assert loaded.tree.responses.tolist() == model.tree.responses.tolist()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", ["csv", "tree"])
def test_strategies(model, format, saved):
    def read(path):
        return import_strategy(path, rules=model.rules)

    chance, text = random.Random(0), export(model, format)
    for imported in survivors(read, [mutated_text(text, chance) for _ in range(70)], saved):
        # One mutation touches two rounds at most. The others must be read as they were written.
        kept = set(imported.secrets) & set(model.secrets)
        assert sum(imported.path(s) != model.path(s) for s in kept) <= 2
