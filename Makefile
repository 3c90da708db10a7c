# `make demo` and `make test` install what they need. docs/contributing.md explains the rest.

# Builds and tools live outside the checkout, so that they survive a fresh clone.
export A0KIT_DEV ?= $(HOME)/.cache/a0kit-dev
export CARGO_TARGET_DIR ?= $(A0KIT_DEV)/target
export A0KIT_GUEST_TARGET ?= $(A0KIT_DEV)/guest-target
export GUEST_RUST_VERSION := 1.96.0
export A0KIT_GUEST_RUST ?= $(A0KIT_DEV)/guest-rust-$(GUEST_RUST_VERSION)
export CONTAINERS_CONF ?= $(A0KIT_DEV)/containers.conf
export PATH := $(A0KIT_DEV)/bin:$(PATH)

A0KIT := $(CARGO_TARGET_DIR)/debug/a0kit
FOR_GUESTS := CARGO_TARGET_DIR=$(A0KIT_GUEST_TARGET)
GUEST_CARGO := PATH="$(A0KIT_GUEST_RUST)/bin:$$PATH" $(FOR_GUESTS) cargo
BUILTIN := host/bundles/builtin.zip
EXAMPLE := examples/plugins/greeter

.PHONY: demo test setup setup-tests a0kit lint test-guests test-host bundle bundle-is-current bench
.NOTPARALLEL:

demo: setup a0kit
	$(FOR_GUESTS) $(A0KIT) run $(EXAMPLE) --image "$${A0_IMAGE:-$$(tests/stand-in/build.py)}"

test: setup-tests lint test-guests bundle-is-current test-host

setup:
	tools/setup.sh

setup-tests:
	tools/setup.sh test

a0kit:
	cargo build --locked

lint:
	tools/lint.sh

test-guests:
	cd policies && $(GUEST_CARGO) test --locked --workspace
	cd sdk/rust && $(GUEST_CARGO) test

test-host:
	cargo test --locked -- $(ONLY)

bundle: a0kit
	$(FOR_GUESTS) $(A0KIT) bundle pack policies --output $(BUILTIN)
	$(A0KIT) rules --bundle $(BUILTIN) --format markdown | cat tools/rules-heading.md - > docs/rules.md

bundle-is-current: a0kit
	$(FOR_GUESTS) $(A0KIT) bundle pack policies --output $(CARGO_TARGET_DIR)/builtin.zip
	@cmp $(BUILTIN) $(CARGO_TARGET_DIR)/builtin.zip && \
		$(A0KIT) rules --format markdown | cat tools/rules-heading.md - | cmp docs/rules.md - || \
		{ echo 'policies/ has changed: run `make bundle`, and commit the result'; exit 1; }

# make bench PLUGIN=path/to/plugin [PEER='another command']
PLUGIN ?= $(EXAMPLE)
bench:
	cargo build --locked --release
	$(CARGO_TARGET_DIR)/release/a0kit warm $(PLUGIN)
	tests/bench/bench.py $(if $(PEER),--peer '$(PEER)') '$(CARGO_TARGET_DIR)/release/a0kit check $(PLUGIN)'
