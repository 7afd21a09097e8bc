PYTHON ?= python3
DATA ?= $(if $(wildcard ../shared/data),../shared/data,data)
TREEBANK ?= $(DATA)/en_ewt
TEXT := $(foreach name,masc movie_reviews product_reviews speeches,$(wildcard $(DATA)/en_text/$(name).txt.gz))
FUZZ_SECONDS ?= 60
BIN := .venv/bin
KERNELS := $(wildcard linearize/*.pyx linearize/*.pxd)
# cython-lint and auditwheel call other tools by name.
export PATH := $(abspath $(BIN)):$(PATH)

# Requirements from pyproject.toml, so that adding an extra need not compile the package again.
listed = $$($(BIN)/python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))$(1))")

.PHONY: demo test tools lint dist sanitize fuzz data bench bench-full figures model clean

demo: .venv/built
	echo "arrived . dog The" | $(BIN)/linearize order

test: .venv/built
	$(BIN)/pytest

tools: .venv/tools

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

# The kernels' tests, in a copy that is built with bounds checks and AddressSanitizer.
sanitize: .venv/built
	rm -rf build/sanitized && mkdir -p build/sanitized
	cp -r linearize tests setup.py pyproject.toml README.md LICENSE build/sanitized && rm build/sanitized/linearize/*.so
	LINEARIZE_CHECKED=1 LINEARIZE_SANITIZED=1 $(BIN)/pip install --quiet --no-deps --target build/sanitized/site build/sanitized
	rm -r build/sanitized/linearize
	cd build/sanitized && PYTHONPATH=site PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		pytest -q $(patsubst %,tests/test_%.py,best_first exact_search formats grammar model ngram promises training units)

fuzz: .venv/built
	$(BIN)/pip install --quiet atheris
	$(BIN)/python fuzz/readers.py -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python fuzz/models.py -max_total_time=$(FUZZ_SECONDS)

data: .venv/built
	$(BIN)/python -m benchmarks.download $(DATA)

bench: .venv/plots
	$(BIN)/python -m benchmarks.paper $(TREEBANK) --quick

bench-full: .venv/plots
	$(BIN)/python -m benchmarks.paper $(TREEBANK) $(addprefix --text ,$(if $(findstring en_ewt,$(TREEBANK)),$(TEXT)))

figures: .venv/plots
	$(BIN)/python -m benchmarks.report benchmarks/results --docs

model: .venv/built
	$(BIN)/linearize train $(DATA)/en_ewt/train.conllu.gz $(addprefix --text ,$(TEXT)) -o linearize/data/english.model

clean:
	rm -rf .venv build dist *.egg-info linearize/*.so

.venv/built: pyproject.toml setup.py $(KERNELS)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[test]"
	touch $@

.venv/plots: pyproject.toml | .venv/built
	$(BIN)/pip install --quiet $(call listed,['project']['optional-dependencies']['plots'])
	touch $@

.venv/tools: pyproject.toml | .venv/plots
	$(BIN)/pip install --quiet $(call listed,['dependency-groups']['dev']) \
		$(foreach extra,dask neural,$(call listed,['project']['optional-dependencies']['$(extra)']))
	touch $@
