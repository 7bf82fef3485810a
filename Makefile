ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock --editable

.PHONY: demo quick test lint bench lock programs

demo: .venv/.base
	$(BIN)/fogbench demo

quick: .venv/.dev programs
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal -m 'not slow'

test: .venv/.dev programs
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.dev programs
	$(BIN)/python -m benchmarks $(ONLY)

lock: .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--quiet --no-header --no-annotate --output-file requirements.lock

programs:
	@sh scripts/install-programs.sh

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Fogbench needs Python 3.11 to 3.14. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml requirements.lock | .venv/pyvenv.cfg
	$(INSTALL) .
	@touch $@

.venv/.dev: pyproject.toml requirements.lock | .venv/pyvenv.cfg
	$(INSTALL) '.[dev]'
	@touch $@ .venv/.base
