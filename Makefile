PYTHON ?= python3
BIN := .venv/bin
# pip, since it knows the mirror that you have set up. CI names uv here, which is faster.
INSTALL ?= $(BIN)/pip install -qq

.PHONY: setup demo cluster test test-cluster test-install test-windows lint bench constraints projects

setup: .venv/.runtime

.venv/.runtime: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) --constraint constraints.txt --editable .
	touch $@

.venv/.dev: .venv/.runtime
	$(INSTALL) --constraint constraints.txt --editable '.[cluster,dev,media,verify]'
	touch $@

.venv/.cluster: .venv/.runtime
	$(INSTALL) --constraint constraints.txt --editable '.[cluster]'
	touch $@

demo: .venv/.runtime
	$(BIN)/gatework notes examples/articles --home .demo --to .demo/notes --model offline
	@echo "Here, gatework is $(BIN)/gatework; or first run: . $(BIN)/activate"

# This and test-cluster need PostgreSQL 15 or later, and `temporal` on the PATH.
cluster: .venv/.cluster
	@$(BIN)/python scripts/try_cluster.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry src

test: lint
	$(BIN)/pytest --numprocesses auto --dist worksteal

# More processes than cores, since a fault test mostly waits.
test-cluster: .venv/.dev
	$(BIN)/python scripts/with_postgres.py $(BIN)/pytest --cluster --numprocesses 4 --dist loadgroup \
		tests/cluster @tests/cluster/on_postgres.txt

# Needs git and a package index. Each way of installing has a process of its own.
test-install: .venv/.dev
	$(BIN)/pytest --numprocesses 2 --dist loadgroup tests/install

# Windows Python under Wine. If a program is missing, the script names what to install.
# There, a test that hangs takes its worker with it, so its threads are shown before that.
test-windows: .venv/.dev
	$(BIN)/python scripts/with_wine.py -m pytest --no-skips --numprocesses 2 --dist worksteal \
		-p no:cacheprovider --color=no -o faulthandler_timeout=300 \
		tests/windows @tests/windows/on_windows.txt

# dbt and Django, for the column skill's tests. They stay apart, since dbt caps what Gatework uses.
PROJECTS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/gatework-tests/projects
projects:
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python "$(PROJECTS)"
	$(BIN)/uv pip sync --quiet --compile-bytecode --python "$(PROJECTS)" tests/support/projects.txt

bench: .venv/.runtime
	$(BIN)/python benchmarks/engine/run.py

# Pins versions for every system, without the address of any registry. It keeps the pins that
# still fit: delete the file first to move them all. Needs uv on the PATH, or `make lint` before.
constraints:
	PATH="$(BIN):$$PATH" uv pip compile --quiet --universal --all-extras --python-version 3.11 \
		--no-header --no-annotate pyproject.toml --output-file constraints.txt
	PATH="$(BIN):$$PATH" uv pip compile --quiet --universal --python-version 3.11 \
		--no-header --no-annotate tests/support/projects.in --output-file tests/support/projects.txt
