PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
HANSIEVE := $(BIN)/hansieve
DATA ?= ../shared/data
CONLL := $(DATA)/conll2012-zh
WORK ?= build/training
BUNDLED := hansieve/models/bundled
# Tests and type checks cover every extra. This release of PyTorch is the one that the bundled models were trained with.
DEVELOPMENT := torch==2.13.0 -e '.[accurate,baselines,dask,dev,langchain,llama-index,spacy,stanza,train]'
# An ordinary install does this; an editable one would compile at every start where Python may not write bytecode.
COMPILE := $(BIN)/python -m compileall -q hansieve

.PHONY: demo test test-core lint bench baselines models everyday-fast everyday-accurate paper-model paper-tables reference

demo: $(VENV)/installed
	$(HANSIEVE) resolve data/story.txt --to brackets

test: $(VENV)/installed-for-development
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# Without the extras, which are slow to support a new Python: make test-core PYTHON=python3.14 VENV=build/newest
test-core: $(VENV)/installed
	$(BIN)/pip install --quiet hypothesis pytest
	OMP_NUM_THREADS=1 $(BIN)/pytest -W error $(patsubst %,tests/test_%.py,text knowledge config conll score rewrite)

lint: $(VENV)/installed-for-development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/installed-for-development
	$(BIN)/python bench/run.py --data $(DATA) $(BENCH)
	$(BIN)/python bench/integrations.py --data $(DATA)

baselines: $(VENV)/installed-for-development
	$(BIN)/python bench/baselines.py --data $(DATA) $(BENCH)

# Remakes the bundled models and the `paper` preset. A stopped run resumes from its checkpoints in WORK.
TRAIN = $(HANSIEVE) train $(CONLL)/train.auto.conll.gz --gold $(CONLL)/train.gold.conll.gz --work $(WORK)/checkpoints
DICTIONARY = $$($(BIN)/python -c "from importlib.metadata import distribution; print(distribution('jieba').locate_file('jieba/dict.txt'))")
models: $(VENV)/installed-for-development
	$(BIN)/pip install --quiet jieba==0.42.1
	$(TRAIN) -c fast -o $(WORK)/fast --epochs 12 --teacher google-bert/bert-base-chinese --dictionary $(DICTIONARY)
	cd $(WORK)/fast && cp names.npz counts.npz vocabulary.npz network.npz $(CURDIR)/$(BUNDLED)/common
	cd $(WORK)/fast && cp genres.npz pruner.npz link.npz entity_link.npz calibration.npz $(CURDIR)/$(BUNDLED)/fast
	$(TRAIN) -c accurate -o $(WORK)/accurate --epochs 7 --members 1
	cd $(WORK)/accurate && cp network.npz pruner.npz link.npz entity_link.npz calibration.npz $(CURDIR)/$(BUNDLED)/accurate
	$(TRAIN) -c tuned_sieves -o $(WORK)/sieves
	cp $(WORK)/sieves/calibration.npz $(BUNDLED)/common
	$(MAKE) paper-model everyday-fast everyday-accurate

# Each starts from its preset's character network.
EVERYDAY = $(HANSIEVE) train --work $(WORK)/checkpoints
everyday-fast: $(VENV)/installed-for-development
	$(EVERYDAY) data/everyday/corpora.yaml -c fast -o $(WORK)/$@ --epochs 13 --teacher google-bert/bert-base-chinese
	cp $(WORK)/$@/everyday*.npz $(BUNDLED)/fast

everyday-accurate: $(VENV)/installed-for-development
	$(EVERYDAY) data/everyday/corpora.yaml -c accurate -o $(WORK)/$@-first --epochs 6
	$(EVERYDAY) data/everyday/with-ontonotes.yaml -c $(WORK)/$@-first/config.yaml -o $(WORK)/$@ --adapt --epochs 7 --members 2
	cp $(WORK)/$@/everyday*.npz $(BUNDLED)/accurate

paper-model: $(VENV)/installed
	$(HANSIEVE) tune $(CONLL)/dev.auto.conll.gz -c untuned_paper --keep-rules --cross-validate -o hansieve/config/presets/paper.yaml
	$(TRAIN) -c paper -o $(WORK)/paper
	cp $(WORK)/paper/calibration.npz $(BUNDLED)/paper

paper-tables: $(VENV)/installed-for-development
	$(BIN)/python bench/paper_tables.py $(CONLL)/dev.gold.conll.gz $(CONLL)/dev.auto.conll.gz
	$(BIN)/python bench/table6.py --data $(DATA)

reference: $(VENV)/installed
	$(HANSIEVE) reference --markdown > docs/reference.md
	$(HANSIEVE) reference --schema > docs/config.schema.json

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	$(COMPILE)
	touch $@

$(VENV)/installed-for-development: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet $(DEVELOPMENT)
	$(COMPILE)
	touch $@ $(VENV)/installed
