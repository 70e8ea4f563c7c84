PYTHON ?= python3
VENV := .venv
SOURCES := pyproject.toml setup.py $(wildcard csrc/*.[ch] csrc/*/*.[ch] device/leafkey/native/build_*.py)

.PHONY: demo test lint floras clean

demo: $(VENV)/.base ## the whole device, simulated, in a browser
	$(VENV)/bin/leafkey demo

# A file's tests stay on one worker, since they share trained floras and browsers.
test: $(VENV)/.dev ## set LEAFKEY_TEST_DATA to include the tests on real leaves
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(VENV)/bin/pytest -n auto --dist loadfile

lint: $(VENV)/.dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

floras: $(VENV)/.dev ## make floras DATA=<the folder that holds plantleaves and kew100>
	$(VENV)/bin/leafkey fetch deep
	$(VENV)/bin/python models/rebuild.py $(DATA)

clean:
	rm -rf $(VENV) build device/leafkey/native/*.so

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: $(SOURCES) | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: $(SOURCES) | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --editable '.[dev,study,deep]'
	touch $@ $(VENV)/.base
