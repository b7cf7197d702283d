# Needs only make and Python 3.11 to 3.14. To choose the Python: make PYTHON=/path/to/python3

PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null \
	&& echo $$python && break; done)
PYTHONS ?= python3.11 python3.14
BIN := .venv/bin
PINS := constraints.txt pyproject.toml
# Through the environment the pins also reach the build backend: old pips read the first name, new ones the second.
PIP_INSTALL := PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt \
	$(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run demo install test lint bench drill fuzz mail-servers installs container

run: .venv/runtime.installed
	@exec $(BIN)/inbound up

demo: .venv/runtime.installed
	@exec $(BIN)/inbound demo

install: .venv/tools.installed

test: install
	@.ci/install-programs node:nodejs php:php-cli chromium:chromium firefox-esr:firefox-esr pg_ctlcluster:postgresql
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/python -m benchmarks

drill: install
	$(BIN)/python -m drills

fuzz: install
	for target in fingerprint redirects extraction mbox; do $(BIN)/python -m drills.fuzz $$target || exit; done

mail-servers: install
	$(BIN)/python -m drills.mail_servers

mail-server-%: install
	$(BIN)/python -m drills.mail_servers $*

installs: install
	$(BIN)/python -m drills.installs.packages $(PYTHONS)

container: install
	@.ci/install-programs debootstrap:debootstrap
	$(BIN)/python -m drills.installs.container

$(BIN)/pip:
	$(or $(PYTHON),$(error inbound needs Python 3.11 to 3.14, and found none on PATH)) -m venv .venv

.venv/runtime.installed: $(PINS) | $(BIN)/pip
	@echo "Installing inbound into .venv"
	@$(PIP_INSTALL) --editable '.[speedups,mcp]'
	@touch $@

.venv/tools.installed: $(PINS) | $(BIN)/pip
	@echo "Installing inbound and its development tools into .venv"
	@$(PIP_INSTALL) --editable '.[speedups,mcp,dev]'
	@touch $@ .venv/runtime.installed
