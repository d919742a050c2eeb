PYTHON ?= python3
# What is installed beside TensorFlow and Beam. A wheel's path spares them compiling the engine.
PACKAGE ?= --editable .
PINNED = install --quiet --disable-pip-version-check --constraint requirements/pins.txt
# The module of tools/ that `make fuzz` runs: fuzz or fuzz_examples.
FUZZ ?= fuzz
BIN = .venv/bin
TF_BIN = .venv-tensorflow/bin
FUZZER = .venv-fuzz/lib/python*/site-packages/asan_with_fuzzer.so
SANITIZED = -fsanitize=address,fuzzer-no-link
ENGINE_TYPES = $(shell find src -name '*.pxd')
ENGINE = $(ENGINE_TYPES) $(ENGINE_TYPES:.pxd=.py) $(shell find src -name '*.pyx')

.PHONY: run test lint generate conformance bench bench-service fuzz node-tools test-tensorflow test-beam extract pins

run: .venv/installed
	$(BIN)/tfmodels serve $(ARGS)

test: .venv/dev-installed
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

generate: .venv/dev-installed
	$(BIN)/python -m tools.generator

conformance: .venv/dev-installed
	$(BIN)/python -m tools.conformance

bench: .venv/dev-installed
	$(BIN)/python -m tools.bench $(FILES)

bench-service: .venv/dev-installed
	$(BIN)/python -m tools.bench.service $(ARGS)

fuzz: .venv-fuzz/installed
	ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc LD_PRELOAD=$$(echo $(FUZZER)) \
		.venv-fuzz/bin/python -m tools.$(FUZZ) $(ARGS)

# Ajv, TypeScript and a YAML language server, which judge the schemas. Without them those tests skip.
node-tools:
	cd tests/node && npm install --no-package-lock --no-audit --no-fund

test-tensorflow: .venv-tensorflow/installed
	$(TF_BIN)/python -m pytest tests/with_tensorflow $(ARGS)

test-beam: .venv-beam/installed
	.venv-beam/bin/python -m pytest tests/with_beam $(ARGS)

extract: .venv-tensorflow/installed
	$(TF_BIN)/python -m tools.extract_descriptors
	$(TF_BIN)/python -m tools.extract_ops

# Needs uv.
pins:
	uv pip compile --quiet --upgrade --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml requirements/dev.in --output-file requirements/pins.txt

# Installing compiles the engine, so a change to its source installs again.
.venv/installed: pyproject.toml requirements/pins.txt $(ENGINE)
	$(PYTHON) -m venv .venv
	$(BIN)/pip $(PINNED) --editable .
	touch $@

.venv/dev-installed: .venv/installed requirements/dev.in
	$(BIN)/pip $(PINNED) --requirement requirements/dev.in
	touch $@

# TensorFlow chooses its own protobuf and NumPy, so the pins do not apply.
.venv-tensorflow/installed: pyproject.toml requirements/tensorflow.txt requirements/serving.txt
	$(PYTHON) -m venv .venv-tensorflow
	$(TF_BIN)/pip install --quiet --requirement requirements/tensorflow.txt $(PACKAGE)'[numpy]'
	$(TF_BIN)/pip $(PINNED) --no-deps --requirement requirements/serving.txt
	$(TF_BIN)/pip $(PINNED) pytest hypothesis
	touch $@

# Beam chooses its own too.
.venv-beam/installed: pyproject.toml
	$(PYTHON) -m venv .venv-beam
	.venv-beam/bin/pip install --quiet $(PACKAGE)'[beam]' apache-beam==2.78.0
	.venv-beam/bin/pip $(PINNED) pytest hypothesis
	touch $@

# Needs clang. Not editable, since the other environments cannot load a sanitized engine.
.venv-fuzz/installed: pyproject.toml requirements/fuzz.txt $(ENGINE)
	$(PYTHON) -m venv .venv-fuzz
	.venv-fuzz/bin/pip $(PINNED) --requirement requirements/fuzz.txt
	TFMODELS_ENGINE=compiled CC="clang $(SANITIZED)" CXX="clang++ $(SANITIZED)" \
		.venv-fuzz/bin/pip $(PINNED) '.[protoc]'
	touch $@
