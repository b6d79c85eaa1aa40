PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
HANSIEVE := $(BIN)/hansieve
DATA ?= ../shared/data
CONLL := $(DATA)/conll2012-zh
WORK ?= build/training
BUNDLED := hansieve/models/bundled
# Tests and type checks cover every extra. This release of PyTorch is the one that the bundled models were trained with.
DEVELOPMENT := torch==2.13.0 -e '.[accurate,baselines,dask,dev,train]'

.PHONY: demo test lint bench baselines models

demo: $(VENV)/installed
	$(HANSIEVE) resolve data/story.txt --to brackets

test: $(VENV)/installed-for-development
	$(BIN)/pytest

lint: $(VENV)/installed-for-development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/installed-for-development
	$(BIN)/python bench/run.py --data $(DATA) $(BENCH)

baselines: $(VENV)/installed-for-development
	$(BIN)/python bench/baselines.py --data $(DATA) $(BENCH)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	touch $@

$(VENV)/installed-for-development: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet $(DEVELOPMENT)
	touch $@ $(VENV)/installed
