# `make demo`, `make quick` and `make test` install what they need. docs/contributing.md explains the rest.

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
PACKED := $(CARGO_TARGET_DIR)/builtin.zip
EXAMPLE := examples/plugins/pinned_notes
# The modules of host/tests/e2e, at any depth, whose tests start a container or a browser, or build
# guests of their own.
SLOW := container:: contract:: engines:: faults:: guests:: html:: machine:: run:: scenarios::

.PHONY: demo quick test test-all setup setup-tests a0kit lint format-check bundle bundle-is-current bench
.PHONY: test-guests test-quick test-slow test-host test-times test-wheel check-macos fuzz
.NOTPARALLEL:

demo: setup a0kit
	$(FOR_GUESTS) $(A0KIT) run $(EXAMPLE) --image "$${A0_IMAGE:-$$(tests/stand-in/build.py)}"

quick: setup-tests format-check test-guests test-quick

test: setup-tests lint test-guests bundle-is-current test-wheel test-quick test-slow

test-all: export A0KIT_TEST_ALL_STAGES := 1
test-all: test

setup:
	tools/setup.sh

setup-tests:
	tools/setup.sh test

a0kit:
	cargo build --locked

lint:
	tools/lint.sh

format-check:
	git ls-files '*.rs' | xargs rustfmt --check --edition 2024

test-guests:
	cd policies && $(GUEST_CARGO) test --locked --workspace
	cd sdk/rust && $(GUEST_CARGO) test

# No engine answers here, so a test that needs one fails until it is moved to a slow module.
test-quick: export CONTAINER_HOST := unix://$(CARGO_TARGET_DIR)/quick-tests-have-no-engine
test-quick: export DOCKER_HOST := unix://$(CARGO_TARGET_DIR)/quick-tests-have-no-engine
test-quick:
	cargo test --locked --lib
	cargo test --locked --test e2e -- $(addprefix --skip ,$(SLOW))

# These spend half their time waiting for a container or a time limit, so three share each core.
test-slow test-times: export RUST_TEST_THREADS ?= $(shell echo $$((3 * $$(nproc))))
test-slow:
	cargo test --locked --test e2e -- $(SLOW)

test-host:
	cargo test --locked -- $(ONLY)

# Only the test binary gets RUSTC_BOOTSTRAP, because Cargo would build everything again with it.
test-times:
	cargo test --locked --test e2e --config 'target."cfg(unix)".runner = "env RUSTC_BOOTSTRAP=1"' \
		-- -Z unstable-options --report-time $(ONLY) | tee $(CARGO_TARGET_DIR)/test-times.log
	@sed -n 's/^test \(.*\) \.\.\. .*<\(.*\)s>$$/\2 s  \1/p' $(CARGO_TARGET_DIR)/test-times.log | sort -n
	@grep -q '^test result: ok' $(CARGO_TARGET_DIR)/test-times.log

test-wheel:
	tests/wheel/test.sh

fuzz: setup
	tools/fuzz.sh $(or $(ONLY),code bdd repository use pages)

check-macos: setup
	tools/check-macos.sh

bundle: a0kit
	$(FOR_GUESTS) $(A0KIT) bundle pack policies --output $(PACKED)
	$(A0KIT) bundle embed $(PACKED) host/bundles/embedded.zip
	$(A0KIT) rules --bundle $(PACKED) --format markdown | cat tools/rules-heading.md - > docs/rules.md

bundle-is-current:
	cargo test --locked --test e2e --no-run
	$(FOR_GUESTS) $(A0KIT) bundle pack policies --output $(PACKED)
	$(A0KIT) bundle export --output $(CARGO_TARGET_DIR)/exported.zip
	@cmp $(PACKED) $(CARGO_TARGET_DIR)/exported.zip && \
		$(A0KIT) rules --format markdown | cat tools/rules-heading.md - | cmp docs/rules.md - || \
		{ echo 'policies/ has changed: run `make bundle`, and commit the result'; exit 1; }

# make bench PLUGIN=path/to/plugin [PEER='another command']
PLUGIN ?= $(EXAMPLE)
bench:
	cargo build --locked --release
	$(CARGO_TARGET_DIR)/release/a0kit warm $(PLUGIN)
	tests/bench/bench.py $(if $(PEER),--peer '$(PEER)') '$(CARGO_TARGET_DIR)/release/a0kit check $(PLUGIN)'
