PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# The editable install links each file by name, so a new file (a changed folder) renews it.
FOLDERS := $(shell find app assets engine -type d -not -name __pycache__)
INSTALL := $(BIN)/python -m pip install --quiet --config-settings editable_mode=strict --editable

.PHONY: run test lint benchmark pictures

run: $(VENV)/installed
	$(BIN)/aplab $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome check --error-on-warnings
	npx tsc

benchmark: $(VENV)/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

pictures: $(VENV)/installed-dev
	$(BIN)/python -m docs.record

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml $(FOLDERS) | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/installed-dev: pyproject.toml $(FOLDERS) | $(BIN)/python
	$(INSTALL) ".[dev]"
	touch $@ $(VENV)/installed

node_modules/installed: package.json
	npm install --silent
	touch $@
