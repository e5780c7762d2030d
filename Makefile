# Each target sets up what it needs in .venv. `make run WORDS=mine.txt` grades on your own list.
PYTHON ?= python3
WORDS ?= english
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

# Without a cache of bytecode, each of the tests' many processes would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow lint docs notebook notebook-outputs submit clean

run: .venv/run.ready
	$(BIN)/python eval/validate.py "$(WORDS)"

test: .venv/dev.ready
	$(PYTEST) --dist worksteal -m "not slow"

# A file stays with one worker, so that its browser or cluster starts once.
test-slow: .venv/dev.ready
	$(PYTEST) --dist loadfile -m slow

lint: .venv/dev.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/docs.ready
	$(BIN)/python -m tools.manual

# Jupyter serves the whole clone, since the notebooks link to files outside their folder.
notebook: .venv/notebook.ready
	$(BIN)/jupyter lab $(if $(filter 0,$(shell id -u)),--allow-root) \
		--LabApp.default_url=/lab/tree/notebooks

notebook-outputs: .venv/dev.ready
	$(BIN)/python tools/make_notebooks.py

submit: .venv/run.ready
	$(BIN)/python tools/make_submit.py

clean:
	rm -rf .venv build dist .*_cache .hypothesis

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/%.ready: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@
