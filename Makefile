# Each target makes the environment that it needs, in .venv.
PYTHON ?= python3
RELEASE := 5e9c273
BIN := .venv/bin
KERNELS := $(wildcard pyx/discerna/*.pyx pyx/discerna/_kernels/* python/discerna/*.pxd)

.PHONY: demo test lint bench oldest databases sanitize wheel portability clean

demo: .venv/has-demo .venv/built
	@$(BIN)/python examples/demo.py

test: .venv/has-test .venv/built
	$(BIN)/python -m pytest -q

lint: .venv/has-lint .venv/built
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint pyx python/discerna/*.pxd examples/embedding/src
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench .venv/built .venv-peers/made .venv-rough/made .venv-release/made
	@$(BIN)/python -m benchmarks $(ONLY)

oldest: .venv/built
	PYTHON=$(BIN)/python .ci/oldest $(ONLY)

databases: .venv/has-test .venv/has-databases .venv/built
	.ci/databases

sanitize: .venv/has-test .venv/has-package
	.ci/sanitize $(ONLY)

wheel: .venv/has-package
	.ci/wheel

portability: wheel .venv/has-test .venv/has-portability
	.ci/portability

clean:
	rm -rf .venv .venv-* build dist python/*.egg-info python/discerna/*.so python/discerna/_kernels/*.so

.venv/made:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	@touch $@

# The last release, for the benchmarks that compare with it.
.venv-release/made: | .venv/made
	mkdir -p build/release && git archive $(RELEASE) | tar -x -C build/release
	$(BIN)/python -m pip install --quiet --no-deps --target .venv-release build/release
	@touch $@

# Peers whose requirements clash with ours, or with each other's.
.venv-%/made: | .venv/made
	$(PYTHON) -m venv .venv-$*
	$(BIN)/python -m pip --python .venv-$* install --quiet --group $*
	@touch $@

.venv/has-%: pyproject.toml .venv/made
	$(BIN)/python -m pip install --quiet --group $*
	@touch $@

.venv/built: setup.py pyproject.toml $(KERNELS) .venv/made
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@
