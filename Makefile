# make run       serve a demo match on the compiled build
# make test      run the tests, interpreted, except those marked slow or benchmark
# make test-all  run every test, interpreted
# make dev       serve a demo match straight from the source
# make lint      ruff, mypy, the import rules, ESLint, Prettier, tsc and dotnet format
# make pages     build the browser pages in place, for `make dev` and the tests
# ARGS is passed on, as in `make run ARGS="--port 8000"` or `make test ARGS=tests/sim`.

PYTHON ?= $(shell for each in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$each -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$each && break; done)
DEV := .venv
COMPILED := .venv-compiled
PACKAGES := sim content net editor ops
WEB := editor/web clients/typescript
NPM := $(shell command -v npm)
DOTNET := $(shell command -v dotnet)
# More than a small machine has cores, since many tests wait for a server.
JOBS ?= 3
PIP := -m pip install --quiet --disable-pip-version-check
# Builds depend on lists of checksums, so that a deleted file rebuilds and a touched one doesn't.
REPLACE_IF_CHANGED = cmp -s $@.new $@ && rm $@.new || mv $@.new $@

# Tests start hundreds of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all dev lint lint-csharp pages setup compiled clean always

run: compiled
	$(COMPILED)/bin/tickwood serve --demo $(ARGS)

test: SELECT := -m "not slow and not benchmark"
test test-all: setup pages
	$(if $(NPM),npm test --silent)
	$(DEV)/bin/python -m pytest --numprocesses=$(JOBS) --dist=worksteal $(SELECT) $(ARGS)

dev: setup pages
	$(DEV)/bin/tickwood serve --demo $(ARGS)

lint: setup node_modules/installed $(if $(DOTNET),lint-csharp)
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports
	$(DEV)/bin/lint-imports tests/sim/layers.toml
	npm run --silent lint

lint-csharp:
	dotnet format clients/csharp/Tests~/Tickwood.sln --verify-no-changes

pages: $(if $(NPM),editor/static/index.html)
	$(if $(NPM),,@echo "No npm, so no pages.")

setup: $(DEV)/installed

compiled: $(COMPILED)/installed

clean:
	rm -rf $(DEV) $(COMPILED) build dist *.egg-info editor/static node_modules clients/csharp/.build

node_modules/installed: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

editor/static/index.html: build/page-sources node_modules/installed
	npm run --silent --workspace editor/web build -- --logLevel=warn

build/page-sources: always
	@mkdir -p build
	@find $(WEB) \( -name node_modules -o -name dist \) -prune -o -type f -exec cksum {} + | sort > $@.new
	@$(REPLACE_IF_CHANGED)

$(DEV)/bin/pip $(COMPILED)/bin/pip:
	@test -n "$(PYTHON)" || { echo "Tickwood needs Python 3.11 or later: set PYTHON." >&2; exit 1; }
	$(PYTHON) -m venv $(@:/bin/pip=)

$(DEV)/installed: pyproject.toml | $(DEV)/bin/pip
	TICKWOOD_PAGES=0 $(DEV)/bin/python $(PIP) --editable ".[dev]"
	@touch $@

$(COMPILED)/sources: always | $(COMPILED)/bin/pip
	@{ echo "$$TICKWOOD_COMPILE $$TICKWOOD_PAGES $(NPM)"; find pyproject.toml setup.py $(PACKAGES) \
		package-lock.json clients/typescript/src \
		\( -name __pycache__ -o -name node_modules -o -path editor/static \) -prune \
		-o -type f -exec cksum {} + | sort; } > $@.new
	@$(REPLACE_IF_CHANGED)

$(COMPILED)/installed: $(COMPILED)/sources
	@echo "Installing. The compile takes a few minutes, and runs again only when sources change."
	$(COMPILED)/bin/python $(PIP) .
	@$(COMPILED)/bin/tickwood --version
	@touch $@
