PYTHON ?= python3
DATA ?= $(if $(wildcard ../shared/data),../shared/data,data)
TREEBANK ?= $(DATA)/en_ewt
TEXT := $(foreach name,masc movie_reviews product_reviews speeches,$(wildcard $(DATA)/en_text/$(name).txt.gz))
EXTRA_TEXT := $(foreach name,dialogues forums guides short wikipedia,$(wildcard $(DATA)/en_text_large/$(name).txt.gz))
FUZZ_SECONDS ?= 60
BIN := .venv/bin
# A file of tests to each core; more threads would only get in each other's way.
PYTEST := env OMP_NUM_THREADS=1 pytest --numprocesses auto --dist loadfile
# cython-lint and auditwheel call other tools by name.
export PATH := $(abspath $(BIN)):$(PATH)

# Requirements from pyproject.toml, so that pip need not compile the package.
listed = $$($(BIN)/python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))$(1))")
extra = $(call listed,['project']['optional-dependencies']['$(1)'])

.PHONY: kernels demo test tools lint dist sanitized sanitize fuzz data bench bench-full figures model clean

demo: kernels
	echo "arrived . dog The" | $(BIN)/linearize order

test: kernels
	$(PYTEST)

tools: .venv/tools kernels

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint linearize
	$(BIN)/mypy

# The wheel is built from the sdist. Cython's performance hints mark hidden uses of the GIL, so they fail the build.
dist: .venv/tools
	rm -rf dist && mkdir dist
	$(BIN)/python -m build --outdir dist/raw > dist/build.log 2>&1 || (cat dist/build.log; false)
	! grep -A3 "performance hint" dist/build.log
	$(BIN)/auditwheel repair --wheel-dir dist dist/raw/*.whl
	mv dist/raw/*.tar.gz dist

# A copy that is built with bounds checks and AddressSanitizer, and how to run a program on it with a runtime.
sanitized: kernels
	rm -rf build/sanitized && mkdir -p build/sanitized
	cp -r linearize tests benchmarks fuzz setup.py pyproject.toml README.md LICENSE build/sanitized
	find build/sanitized -name '*.so' -delete
	LINEARIZE_CHECKED=1 LINEARIZE_SANITIZED=1 $(BIN)/pip install --quiet --no-deps --target build/sanitized/site build/sanitized
	rm -r build/sanitized/linearize

sanitized = cd build/sanitized && PYTHONPATH=site PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
	LD_PRELOAD="$(1) $$($(CC) -print-file-name=libstdc++.so)"

sanitize: sanitized
	$(call sanitized,$$($(CC) -print-file-name=libasan.so)) \
		$(PYTEST) -q $(addprefix tests/,engines encoding formats/test_formats.py language storage test_promises.py) \
		tests/training/test_training.py tests/scoring/test_network.py tests/finishing/test_detokenizer.py

# GCC's runtime would hide the coverage from the fuzzer, so atheris's is used.
# `make fuzz-penn` runs one target, and `make -j2 fuzz` two at once. An input that fails is left in build/.
FUZZED := $(addprefix fuzz-,text raw conllu jsonl conllx conll2009 penn zgen sr guessed arpa models)
.PHONY: $(FUZZED)
fuzz: $(FUZZED)

$(FUZZED): fuzz-%: sanitized .venv/atheris
	$(call sanitized,$$(python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so) \
		python fuzz/$(if $(wildcard fuzz/$*.py),$*.py,readers.py $*) \
		-max_total_time=$(FUZZ_SECONDS) -artifact_prefix=../$@-

data: kernels
	$(BIN)/python -m benchmarks.download $(DATA)

bench: .venv/plots kernels
	$(BIN)/python -m benchmarks.paper $(TREEBANK) --quick

bench-full: .venv/plots kernels
	$(BIN)/python -m benchmarks.paper $(TREEBANK) $(addprefix --text ,$(if $(findstring en_ewt,$(TREEBANK)),$(TEXT)))

figures: .venv/plots kernels
	$(BIN)/python -m benchmarks.report benchmarks/results --docs

# `make model-PART` retrains one part of the bundled model. After `language`, all the others need it too.
train = $(BIN)/linearize train $(DATA)/en_ewt/train.conllu.gz $(addprefix --text ,$(TEXT)) -o build/$@.model
more = $(addprefix --extra-text ,$(EXTRA_TEXT))
second = --second-scheme $(DATA)/en_spacy/train.conllu.gz
forms = --lexicon build/english.lexicon.tsv
keep = $(BIN)/python -c "import sys, linearize.storage.model_folder as folder; folder.write_parts(*sys.argv[1:])" \
	build/$@.model linearize/data/english

# These run two at a time. Each estimates the same `language` for itself.
model:
	$(MAKE) -j2 model-for-trees model-for-bags model-schemes model-analyser model-identifier
	$(MAKE) model-corrector

model-for-trees: kernels build/english.lexicon.tsv
	$(train) $(more) $(forms) --engine tree && $(keep) language tuning tree mender inflector detokenizer completer

model-for-bags: kernels
	$(train) $(addprefix --engine ,beam best-first grammar) && $(keep) beam filler best-first chooser grammar

model-tree: kernels
	$(train) $(more) --engine tree && $(keep) tree

model-beam model-best-first model-grammar: model-%: kernels
	$(train) --engine $* && $(keep) $*

model-filler: kernels
	$(train) --engine beam && $(keep) filler

model-chooser: kernels
	$(train) --engine best-first && $(keep) chooser

model-language model-tuning: model-%: kernels
	$(train) --engine grammar && $(keep) $*

model-inflector: kernels build/english.lexicon.tsv
	$(train) $(forms) --engine grammar && $(keep) inflector

model-detokenizer: kernels
	$(train) --engine grammar && $(keep) detokenizer

build/english.lexicon.tsv: tools/english_lexicon.py | kernels
	$(BIN)/python $< $(DATA)/en_lexicon $@

model-completer model-mender: model-%: kernels
	$(train) --engine tree && $(keep) $*

model-analyser: .venv/network kernels
	$(BIN)/python tools/train_parser.py $(DATA) linearize/data/english/analyser.part

model-corrector: kernels
	$(BIN)/python tools/train_corrector.py $(DATA) linearize/data/english/corrector.part

model-identifier: kernels build/english.lexicon.tsv
	$(BIN)/python tools/train_identifier.py $(DATA) build/english.lexicon.tsv linearize/data/english/identifier.part

model-schemes: kernels
	$(train) $(second) $(addprefix --engine ,tree beam grammar) && \
		$(keep) schemes $(addprefix second-,tree beam grammar mender analyser)

# It goes on from the bundled weights and their place in the schedule, unless NETWORK_OPTIONS has --anew.
model-network: .venv/network kernels
	$(BIN)/python tools/train_network.py $(DATA) linearize/data/english/network.part \
		--checkpoint build/network.checkpoint $(NETWORK_OPTIONS)

model-network-tuning: kernels
	$(BIN)/python tools/tune_network.py $(DATA) linearize/data/english/network.part $(TUNING_OPTIONS)

clean:
	rm -rf .venv build dist *.egg-info
	find linearize -name '*.so' -delete

kernels: .venv/installed
	$(BIN)/python setup.py --quiet build_ext --inplace

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(call listed,['build-system']['requires'])
	$(BIN)/pip install --quiet --no-build-isolation --editable ".[test]"
	touch $@

.venv/atheris: | .venv/installed
	$(BIN)/pip install --quiet atheris
	touch $@

.venv/plots: pyproject.toml | .venv/installed
	$(BIN)/pip install --quiet $(call extra,plots)
	touch $@

.venv/network: pyproject.toml | .venv/installed
	$(BIN)/pip install --quiet $(call extra,network)
	touch $@

.venv/tools: pyproject.toml | .venv/plots
	$(BIN)/pip install --quiet $(call listed,['dependency-groups']['dev']) $(call extra,dask) $(call extra,neural)
	touch $@
