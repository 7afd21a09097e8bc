PYTHON ?= python3
DATA ?= ../shared/data
BIN := .venv/bin
KERNELS := $(wildcard linearize/*.pyx linearize/*.pxd)
# cython-lint and auditwheel call other tools by name.
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: demo test tools lint dist bench model clean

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

bench: .venv/built
	$(BIN)/python -m benchmarks.quality $(DATA)/en_ewt

model: .venv/built
	$(BIN)/linearize train $(DATA)/en_ewt/train.conllu.gz -o linearize/data/english.model \
		$(foreach name,masc movie_reviews product_reviews speeches,--text $(DATA)/en_text/$(name).txt.gz)

clean:
	rm -rf .venv build dist *.egg-info linearize/*.so

.venv/built: pyproject.toml setup.py $(KERNELS)
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[test]"
	touch $@

.venv/tools: pyproject.toml | .venv/built
	$(BIN)/pip install --quiet $$($(BIN)/python -c \
		"import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['dependency-groups']['dev'])")
	touch $@
