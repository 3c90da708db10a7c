# a0kit template 1. `a0kit sync` rewrites this file; put your own targets in the Makefile.

A0KIT ?= a0kit
A0KIT_IMAGE = $(if $(A0_IMAGE),--image '$(A0_IMAGE)')

.PHONY: help build package up down install enable disable uninstall delete remove
.PHONY: verify-installed verify-uninstalled doctor e2e ci bdd-e2e conformance verify bdd-lint
.PHONY: media docs badges install-hooks update-devkit update-skills
.PHONY: link-devkit link-workflows link-gemini link-skills

help:
	@$(A0KIT) --help

build package down install enable disable doctor verify-installed verify-uninstalled docs badges:
	$(A0KIT) $@

uninstall delete remove:
	$(A0KIT) uninstall

up media:
	$(A0KIT) $@ $(A0KIT_IMAGE)

e2e ci bdd-e2e:
	$(A0KIT) run $(A0KIT_IMAGE)

conformance verify:
	$(A0KIT) check

bdd-lint:
	$(A0KIT) check --only bdd

install-hooks:
	$(A0KIT) init --git-hook

update-devkit update-skills link-devkit link-workflows link-gemini link-skills:
	$(A0KIT) sync
