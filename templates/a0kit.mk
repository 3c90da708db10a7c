# a0kit template 1. `a0kit sync` rewrites this file; put your own targets in the Makefile.

A0KIT ?= a0kit
# A0_IMAGE and RUN_FLAGS go to the targets that boot A0: make e2e RUN_FLAGS=--offline
a0kit_boot = $(if $(A0_IMAGE),--image '$(A0_IMAGE)') $(RUN_FLAGS)
a0kit_artifacts = $(if $(ARTIFACTS),--artifacts '$(ARTIFACTS)')
a0kit_default_goal := $(.DEFAULT_GOAL)

.PHONY: help build package up down install enable disable uninstall delete remove
.PHONY: verify-installed verify-uninstalled doctor e2e ci bdd-e2e conformance verify bdd-lint
.PHONY: media docs badges install-hooks update-devkit update-skills
.PHONY: link-devkit link-workflows link-gemini link-skills

help:
	@$(A0KIT) --help

build down install enable disable doctor verify-installed verify-uninstalled docs badges:
	$(A0KIT) $@

package:
	$(A0KIT) package $(if $(PLUGIN_ZIP),--output '$(PLUGIN_ZIP)')

uninstall delete remove:
	$(A0KIT) uninstall

up media:
	$(A0KIT) $@ $(a0kit_boot)

e2e ci bdd-e2e:
	$(A0KIT) run $(a0kit_boot) $(a0kit_artifacts)

conformance verify:
	$(A0KIT) check

bdd-lint:
	$(A0KIT) check --only bdd

install-hooks:
	$(A0KIT) init --git-hook

update-devkit:
	$(A0KIT) bundle update
	$(A0KIT) sync --upgrade

update-skills link-devkit link-workflows link-gemini link-skills:
	$(A0KIT) sync

# A bare `make` still means the Makefile's own first target.
.DEFAULT_GOAL := $(a0kit_default_goal)
