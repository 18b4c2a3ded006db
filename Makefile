# Needs only Python 3.11+ and make. uv is installed into .uv/, and the project into .venv/.

PYTHON ?= python3
UV := .uv/bin/uv
BIN := .venv/bin
INSTALLED := .venv/.installed
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Without bytecode, every process that a test starts would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup run test test-slow lint format

setup: $(INSTALLED)

# make run ARGS="--port 8001"
run: $(INSTALLED)
	@$(BIN)/restock demo $(ARGS)

# make test ARGS="tests/engine -x"
test: $(INSTALLED)
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: $(INSTALLED)
	$(PYTEST) -m slow $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DATABASE_URL= DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/restock makemigrations --check --dry-run
	$(UV) lock --check

format: $(INSTALLED)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

$(INSTALLED): pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --inexact --extra ocr --compile-bytecode --python .uv/bin/python
	@touch $@

$(UV):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("ReStock needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet --disable-pip-version-check 'uv>=0.13,<0.14'
