PYTHON ?= python3
CONTRACT ?= schemas
ACTIONLINT ?= actionlint
BIN := .venv/bin
READY := .venv/ready
INSTALL := -m pip install --quiet --disable-pip-version-check

.PHONY: check test test-system test-windows lint lint-workflows docs bundle bench

check: $(READY)
	$(BIN)/gamedata check

test: $(READY)-dev
	$(BIN)/pytest -n auto

# Needs micromamba, and the Debian packages that .ci/run lists.
test-system: $(READY)-dev $(READY)-system bundle build/tools/sdk build/tools/roslyn
	$(BIN)/pytest -n auto tests/system

# With Windows Python, under Wine. Needs root, debootstrap and micromamba. TESTS picks some of them.
test-windows:
	packaging/wine.sh pytest -n auto $(TESTS)

# For Newtonsoft.Json 13 and the .NET Standard 2.1 assemblies.
build/tools/sdk:
	CONDA_OVERRIDE_GLIBC=2.36 micromamba create --quiet --yes --prefix $(CURDIR)/$@ --platform linux-64 -c conda-forge dotnet-sdk=8

# For its csc.exe, which compiles C# 9 and runs under Debian's Mono.
build/tools/roslyn:
	CONDA_OVERRIDE_GLIBC=2.36 micromamba create --quiet --yes --prefix $(CURDIR)/$@ --platform linux-64 -c conda-forge --no-deps mono=6.12

lint: $(READY)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs actionlint, and shellcheck for the scripts.
lint-workflows: $(READY)
	$(BIN)/python packaging/lint_workflows.py $(ACTIONLINT)

docs: $(READY)
	$(BIN)/gamedata explain --format markdown --output docs/rules.md

bundle: $(READY)-bundle
	$(BIN)/python packaging/bundle.py $(CONTRACT)

.PHONY: extension test-vscode

# Type-checks and packs the VS Code extension. Needs Node 20.
extension: editors/vscode/node_modules/ready
	mkdir -p dist
	cd editors/vscode && npm run --silent check && npm run --silent bundle && npm run --silent pack

editors/vscode/node_modules/ready: editors/vscode/package.json
	cd editors/vscode && npm install --silent --ignore-scripts --no-package-lock --no-audit --no-fund
	touch $@

# The extension in real VS Code. Needs Node 20 with its headers, a C++ compiler and Chromium.
test-vscode: $(READY)-dev $(READY)-system extension build/tools/code-server/ready
	$(BIN)/pytest tests/system/vscode

build/tools/code-server/ready: tests/system/vscode/install-code-server
	bash $< $(@D)
	touch $@

# Measures an installed wheel, as users have it. Needs npm, for ajv-cli. SECTIONS picks some of it.
bench: build/bench/ready build/bench/venv-0.2/ready bundle
	build/bench/venv/bin/python $(INSTALL) .
	build/bench/venv/bin/python benchmarks/run.py $(SECTIONS)

build/bench/ready:
	$(PYTHON) -m venv build/bench/venv
	build/bench/venv/bin/python $(INSTALL) check-jsonschema sourcemeta-jsonschema
	npm install --silent --no-save --no-package-lock --prefix build/bench ajv-cli
	touch $@

# Release 0.2.0, from this repository's history: some work must be no slower than it was there.
build/bench/venv-0.2/ready:
	$(PYTHON) -m venv $(@D)
	git archive --prefix gamedata/ --output $(@D)/gamedata.tar.gz a6dbb62
	$(@D)/bin/python $(INSTALL) $(@D)/gamedata.tar.gz
	touch $@

# Boot never writes bytecode, so it is compiled here, as pip does for an installed wheel.
$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python $(INSTALL) --editable .
	$(BIN)/python -m compileall -q validator schemas
	touch $@

$(READY)-%: $(READY)
	$(BIN)/python $(INSTALL) --editable '.[$*]'
	touch $@
