PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: run test setup lock

run: setup
	@if [ -n "$$DISCORD_TOKEN" ]; then exec $(BIN)/barsmith run; else \
		echo "DISCORD_TOKEN is not set, so this is the terminal chat. docs/discord.md says how to get a token."; \
		exec $(BIN)/barsmith chat; fi

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Barsmith needs Python 3.11 or newer; name one with PYTHON=python3.12.")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	@touch $@

# Pin the versions that are in .venv now.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt
