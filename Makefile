PYTHON ?= python3
BIN := .venv/bin
# The tests and the demo run the installed command.
RUN := PATH="$(CURDIR)/$(BIN):$$PATH"

.PHONY: demo date-picker test lint pythons bench agents docs

demo: .venv/runtime
	@$(RUN) sh examples/demo.sh

date-picker: .venv/runtime
	@$(RUN) python examples/date-picker/run.py

# Python compiles only what the tests import, and only once.
test: .venv/test
	$(RUN) PYTHONDONTWRITEBYTECODE= pytest -q -n auto --dist worksteal

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# REPOSITORIES is optional.
pythons: .venv/test
	$(BIN)/python benchmarks/pythons.py $(REPOSITORIES)

# Without npm, the comparisons with jscpd are left out. REPOSITORIES and COMMITS are optional.
bench: .venv/dev
	-npm install --silent --prefix .venv/peer jscpd@5.4.3
	$(RUN):"$(CURDIR)/.venv/peer/node_modules/.bin" python benchmarks/speed.py \
		$(if $(COMMITS),--commits $(COMMITS)) $(REPOSITORIES)
	$(RUN) python benchmarks/growth.py
	$(RUN) python benchmarks/growth_files.py
	$(RUN) python benchmarks/growth_manifests.py
	$(RUN) python benchmarks/fix_speed.py

# Real clients, which get no network but the loopback address. It needs Linux and Node.js 20.
agents: .venv/test
	npm install --silent --ignore-scripts --prefix .venv/clients @openai/codex@0.177.3 @google/gemini-cli@0.72.0
	$(RUN) CLIENTS="$(CURDIR)/.venv/clients/node_modules/.bin" unshare --map-root-user --net \
		sh -c 'ip link set lo up && pytest -q tests/clients/trial.py'

# Everything from the first heading on comes from ratchet_gate/detectors/*.md.
docs: .venv/runtime
	{ sed '/^## /,$$d' docs/detectors.md && $(BIN)/ratchet-gate explain; } > .venv/detectors.md
	mv .venv/detectors.md docs/detectors.md

.venv/runtime: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/test: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --disable-pip-version-check --no-compile -e '.[test]'
	@touch $@

.venv/dev: .venv/runtime
	$(BIN)/python -m pip install -q --disable-pip-version-check -e '.[test,dev]'
	@touch $@
