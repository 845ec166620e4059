# Every target sets up what it needs, given Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
WORKERS ?= 4
PYTEST := $(BIN)/pytest -q --dist worksteal

# The tests start many processes, and each would compile our source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick gateway lint format bench pictures lock clean

demo: $(READY)
	@$(BIN)/pinecall-tui demo $(ARGS)

# A test waits for about half of its time, so four workers keep two cores busy.
test: gateway
	$(PYTEST) -n $(WORKERS)

# Every test that needs no gateway and is not slow.
quick: $(READY)
	$(PYTEST) -n $(WORKERS) -m "not gateway and not slow"

# Installed and compiled once, rather than by each worker.
gateway: $(READY)
	@$(BIN)/python -m tests.support.prepare

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

pictures: $(READY)
	$(BIN)/python -m scripts.draw_pictures

# A requirements file rather than uv.lock: it names no index, so a mirror serves it as well.
lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group dev pyproject.toml --output-file requirements.lock

clean:
	rm -rf .venv .mypy_cache .ruff_cache .pytest_cache .hypothesis .import_linter_cache

$(READY): pyproject.toml requirements.lock | $(BIN)/uv
	@echo "Installing pinecall-tui into .venv"
	@$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
		--requirements requirements.lock --editable .
	@touch $@

# Debian's Python comes without ensurepip, so a pip or uv from outside fills the environment.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: name one, as in make PYTHON=python3.12")'
	@$(PYTHON) -m venv --without-pip .venv
	@uv pip install --quiet --python $(BIN)/python uv 2>/dev/null \
		|| { $(BIN)/python -m ensurepip >/dev/null 2>&1 && $(BIN)/python -m pip install --quiet uv; } \
		|| $(PYTHON) -m pip --python $(BIN)/python install --quiet uv \
		|| { echo "uv could not be installed. Check the network; on Debian and Ubuntu, install python3-venv." >&2; exit 2; }
