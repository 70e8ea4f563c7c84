PYTHON ?= python3
VENV := .venv
SOURCES := pyproject.toml setup.py $(wildcard csrc/*.[ch] csrc/*/*.[ch] device/leafkey/native/build.py)
APT := on Debian, run: sudo apt install gcc libc6-dev python3-dev python3-venv

.PHONY: demo test lint floras clean

demo: $(VENV)/.base ## the whole device, simulated, in a browser
	$(VENV)/bin/leafkey demo

# A file's tests stay on one worker, since they share trained floras and browsers.
# The slow tests of accuracy then come first, and leave no worker idle at the end.
test: $(VENV)/.dev ## set LEAFKEY_TEST_DATA to include the tests on real leaves
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(VENV)/bin/pytest -n auto --dist loadfile --no-loadscope-reorder

lint: $(VENV)/.dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

floras: $(VENV)/.dev
	$(if $(DATA),,$(error name the folder of labelled collections: make floras DATA=...))
	$(VENV)/bin/leafkey fetch deep
	$(VENV)/bin/python -m models.rebuild "$(DATA)"

clean:
	rm -rf $(VENV) build device/leafkey/native/*.so

# Pip comes last, so an environment that was left half made is made again.
$(VENV)/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	    { echo "leafkey needs Python 3.11 or later; name one with PYTHON=, or $(APT)" >&2; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || \
	    { echo "Python's venv module is missing; $(APT)" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: $(SOURCES) | $(VENV)/bin/pip
	$(VENV)/bin/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: $(SOURCES) | $(VENV)/bin/pip
	$(VENV)/bin/python -m pip install --quiet --editable '.[dev,study,deep]'
	touch $@ $(VENV)/.base
