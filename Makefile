PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt
MAIN_JOB := tests/browser/test_main_job.py
FRONTEND_SOURCES := $(shell find frontend -name node_modules -prune -o -name dist -prune -o -type f -print)

.PHONY: run test test-long lint bench generated constraints system-packages

## Set up, then start the embedded deployment. ARGS goes to `vereda serve`.
run: .venv/runtime frontend/dist/index.html
	@$(BIN)/vereda examples $(if $(DATA),--data "$(DATA)") || echo "Going on without the North Carolina example."
	@$(BIN)/vereda serve $(if $(DATA),--data "$(DATA)") $(ARGS)

test: lint frontend/dist/index.html system-packages
	npm --prefix frontend test
	$(BIN)/pytest -n 2 --dist loadfile tests/api tests/system $(MAIN_JOB) tests/core

## The other browser tests; faults, load, installation, and memory on a full-size scene.
test-long: .venv/dev frontend/dist/index.html system-packages
	$(BIN)/pytest tests/browser --ignore $(MAIN_JOB)
	$(BIN)/pytest tests/long

lint: .venv/dev frontend/node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm --prefix frontend run lint
	npm --prefix frontend run typecheck

## The cases beside their peers, then every operation through Python, the command line and REST.
bench: .venv/bench frontend/dist/index.html
	$(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks.operations

## Rewrite what comes from the declarations: API types, client methods and the operation reference.
generated: .venv/dev frontend/node_modules/.package-lock.json
	npm --prefix frontend run types
	$(BIN)/python scripts/operation_reference.py > docs/operations.md
	$(BIN)/python scripts/python_endpoints.py

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt

system-packages:
	@sh scripts/install-system-packages.sh

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Vereda needs Python 3.11 or later: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/runtime: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable .
	@touch $@

.venv/dev .venv/bench: .venv/%: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.[$*]'
	@touch $@ .venv/runtime

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	@command -v npm > /dev/null || { echo "Vereda needs Node.js 20.19 or later, with npm."; exit 1; }
	npm --prefix frontend ci --include=dev --ignore-scripts --no-audit --no-fund

frontend/dist/index.html: frontend/node_modules/.package-lock.json $(FRONTEND_SOURCES)
	npm --prefix frontend run build
