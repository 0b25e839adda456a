# `make run` opens the dashboard and `make test` runs the tests. Each installs what it needs into .venv first.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --prefer-binary --constraint constraints.txt
# `make run TORCH=cpu` takes that build of torch from PyTorch's own index.
TORCH_INDEX ?= $(if $(TORCH),https://download.pytorch.org/whl/$(TORCH))
INSTALL_TORCH := $(if $(TORCH_INDEX),$(INSTALL) --no-deps --index-url $(TORCH_INDEX) torch)
TORCH_HINT := $(if $(TORCH_INDEX)$(OS)$(filter-out Linux,$(shell uname)),,Adding TORCH=cpu skips 3 GB of GPU libraries.)

.PHONY: run quick test test-windows test-installs lint

run: $(VENV)/.run
	$(BIN)/fairdash $(ARGS)

quick: $(VENV)/.dev
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile --quiet -m "not (browser or page or slow)" $(ARGS)

test: $(VENV)/.dev
	$(BIN)/python -m pytest --numprocesses=2 --dist=loadfile $(ARGS)

test-windows: $(VENV)/.dev
	$(BIN)/python -m tests.windows

test-installs: $(VENV)/.dev
	$(BIN)/python -m tests.platforms
	$(BIN)/python -m tests.extras

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	@echo "Installing fairdash into $(VENV). The first time takes a few minutes. $(TORCH_HINT)"
	$(INSTALL_TORCH)
	$(INSTALL) --editable ".[all]"
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	@echo "Installing fairdash and its test tools into $(VENV). The first time takes a few minutes. $(TORCH_HINT)"
	$(INSTALL_TORCH)
	$(INSTALL) --editable ".[dev]"
	touch $@ $(VENV)/.run
