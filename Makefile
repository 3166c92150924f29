PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: check test lint docs

check: $(READY)
	$(BIN)/gamedata check

test: $(READY)-dev
	$(BIN)/pytest -n auto

lint: $(READY)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/gamedata explain --format markdown --output docs/rules.md

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(READY)-dev: $(READY)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
