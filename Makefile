PYTHON ?= python3
VENV ?= .venv
JOBS ?= -1
BIN := $(VENV)/bin

# Some datasets are downloaded on first use, unless a folder that holds them is at hand.
LOCAL_DATA := $(abspath $(wildcard ../shared/data/download))
ifneq ($(LOCAL_DATA),)
export ALCS_CDTM_DATA ?= $(LOCAL_DATA)
endif

ALCS_PAPER := table1 table2 table3 table4 table5 figure2 figure3 figure4 k_sensitivity \
	alcs_ablation
CDTM_PAPER := cdtm_table1 cdtm_table2 cdtm_table3 cdtm_table4 cdtm_table5 cdtm_table6 \
	cdtm_table7 cdtm_svm_scale cdtm_figure4 cdtm_claims
ABLATIONS := alcs_options class_discovery doubt_cover_ablation local_threshold_multiclass
NTU_SETS ?= appendicitis,parkinsons,sonar,ex8b,heart,haberman,ionosphere,clean1,breast,wdbc,australian,ex8a
RUN := $(BIN)/alcs-cdtm run --jobs $(JOBS)

.DEFAULT_GOAL := table2
.PHONY: demo table2 install reproduce seeds cdtm ntu beyond real names screening ablations bench test test-lowest lint docs manual expected

DEMO := results/demo/page-blocks
demo: install
	@mkdir -p results/demo
	@rm -f $(DEMO).*
	$(BIN)/alcs-cdtm datasets page-blocks --out $(DEMO).csv
	$(BIN)/alcs-cdtm label $(DEMO).csv --classes 5 --oracle class --budget 100
	$(BIN)/alcs-cdtm label $(DEMO).csv --oracle class --audit 200
	$(BIN)/alcs-cdtm predict $(DEMO).csv --labels $(DEMO).labels.csv --report $(DEMO).report.html
	@printf '\nOpen %s in a browser to see how well the model does.\n' $(DEMO).report.html

table2: install
	$(RUN) configs/table2.yaml

install: $(VENV)/.base

reproduce: install
	$(RUN) $(patsubst %,configs/%.yaml,$(ALCS_PAPER) $(CDTM_PAPER))
	$(BIN)/alcs-cdtm check results

seeds: install
	$(RUN) configs/alcs_seeds.yaml
	$(BIN)/alcs-cdtm check results --configs alcs_seeds

cdtm: install
	$(RUN) configs/cdtm_parameters.yaml configs/cdtm_multiclass.yaml
	$(BIN)/alcs-cdtm check results --configs cdtm_parameters,cdtm_multiclass

ntu: install
	$(RUN) configs/ntu.yaml configs/ntu_ours.yaml --datasets $(NTU_SETS)
	$(BIN)/alcs-cdtm check results --configs ntu

beyond: $(VENV)/.peers
	$(RUN) configs/beyond_cold_start.yaml configs/beyond_thresholds.yaml

real: $(VENV)/.peers
	$(RUN) configs/real_labelling.yaml configs/real_prediction.yaml

names: $(VENV)/.text
	$(RUN) configs/class_names.yaml

# ASReview needs an older pandas, so this comparison has an environment of its own.
screening:
	$(MAKE) VENV=$(VENV)/asreview $(VENV)/asreview/.asreview
	$(VENV)/asreview/bin/alcs-cdtm run --jobs $(JOBS) configs/screening.yaml

ablations: $(VENV)/.peers
	$(BIN)/python -m scripts.ablation_data
	$(RUN) $(patsubst %,configs/%.yaml,$(ABLATIONS)) $(wildcard scripts/*.yaml)

bench: $(VENV)/.bench
	$(BIN)/python -m scripts.bench

test: $(VENV)/.dev
	$(BIN)/pytest -n auto

# The tests at the lowest versions that pyproject.toml allows. The tools for testing have no floor.
LOWEST ?= $(VENV)/lowest
UV := $(BIN)/uv pip
test-lowest: install
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(LOWEST)
	$(UV) compile --quiet --python $(LOWEST)/bin/python --resolution lowest-direct --only-binary :all: \
		--extra peers --extra text --extra images --extra dask pyproject.toml > $(LOWEST)/pins.txt
	$(UV) install --quiet --python $(LOWEST)/bin/python --constraint $(LOWEST)/pins.txt --editable ".[dev]"
	$(LOWEST)/bin/pytest -n auto

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

PAGES := README.md LICENSE docs configs scripts/*.yaml datasets/catalog.yaml results/README.md \
	results/tables results/figures
docs: $(VENV)/.docs
	rm -rf build/pages && mkdir -p build/pages
	tar -cf - $(PAGES) | tar -xf - -C build/pages
	$(BIN)/mkdocs build

# The parts of the manual that come from the code.
manual: install
	$(BIN)/python -m scripts.manual.reference
	$(BIN)/python -m scripts.manual.pictures
	$(BIN)/python -m scripts.manual.guide docs/guide/*.md

# After a deliberate change of results: run the targets that they touch, then this, and read the diff.
# The index of results, the figures and the README's table need `make reproduce`.
expected: install
	$(BIN)/python -m scripts.update_expected

$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.asreview $(VENV)/.text $(VENV)/.peers $(VENV)/.bench $(VENV)/.docs $(VENV)/.dev: $(VENV)/.%: $(VENV)/.base
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
