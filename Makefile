PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DEMO := build/demo

.PHONY: demo test example format clean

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
