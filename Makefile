PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DEMO := build/demo

.PHONY: demo test wheel bench example docs format clean

demo: $(VENV)/installed
	rm -rf $(DEMO)
	$(BIN)/wikic ingest fixtures/raw --wiki $(DEMO) --model ''
	$(BIN)/wikic query "When did Tarn Bridge open?" --wiki $(DEMO) --model ''
	$(BIN)/wikic lint --wiki $(DEMO)
	@echo "The wiki is in $(DEMO). Start at index.md."

test: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto

# Installs the wheel alone in an empty environment, and runs the main job from another folder.
wheel: | $(BIN)/python
	$(BIN)/python tests/support/installed.py

# DATA is a folder with qa/, html/ and pdf/, as docs/benchmarks.md describes. Without it, those are skipped.
bench: $(VENV)/installed-dev
	PYTHONPATH=tests $(BIN)/python benchmarks/all.py $(DATA)

# Regenerates the references of commands and lint rules, and pins new public names.
docs: $(VENV)/installed-dev
	PYTHONPATH=tests $(BIN)/python -m support.manual
	PYTHONPATH=tests $(BIN)/python -m support.surface

# Regenerates fixtures/wiki, which the tests compare byte for byte.
example: $(VENV)/installed-dev
	PYTHONPATH=tests $(BIN)/python -m support.example

format: $(VENV)/installed-dev
	$(BIN)/ruff check --fix --quiet .
	$(BIN)/ruff format .

clean:
	rm -rf $(VENV) build

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/installed
