PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# The editable install links each file by name, so a new file (a changed folder) renews it.
FOLDERS := $(shell find app assets engine -type d -not -name __pycache__)
INSTALL := $(BIN)/python -m pip install --quiet --config-settings editable_mode=strict --editable

.PHONY: python run site test lint benchmark pictures

run: $(VENV)/installed
	$(BIN)/aplab $(ARGS)

site: $(VENV)/installed
	$(BIN)/aplab site $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m "not slow" $(ARGS)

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

# The check comes first, since an environment made by too old a Python would keep failing.
RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
python:
	@$(BIN)/python $(RECENT) 2>/dev/null && exit; \
	$(PYTHON) $(RECENT) || { echo "Affinity Lab needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12" >&2; exit 1; }; \
	$(PYTHON) -m venv --clear $(VENV)

$(VENV)/installed: pyproject.toml $(FOLDERS) | python
	$(INSTALL) .
	touch $@

$(VENV)/installed-dev: pyproject.toml $(FOLDERS) | python
	$(INSTALL) ".[dev]"
	touch $@ $(VENV)/installed

node_modules/installed: package.json
	npm install --silent
	touch $@
