# The conventions of a bundle that states none, such as builtin 1.0.1.
# Locks rely on them, so they never change. Today's are in policies/bundle.yml.
tour: I take a tour of the web UI
package:
  scaffolding:
    [.a0kit, .agents, .ci, .claude, .codex, .devcontainer, .devkit.yaml, .devkit.yml, .editorconfig,
     .gemini, .gitattributes, .github, .gitignore, .gitmodules, .idea, .pre-commit-config.yaml,
     .skills, .venv, .vscode, AGENTS.md, CLAUDE.md, DEVELOPING.md, Makefile, a0kit.baseline.json,
     a0kit.lock, a0kit.mk, a0kit.yaml, a0kit.yml, artifacts, dist, tests]
  litter: [.DS_Store, .mypy_cache, .pytest_cache, .ruff_cache, node_modules]
  local_state:
    - ".[Ee][Nn][Vv]"
    - ".[Ee][Nn][Vv].*"
    - "!*.example"
    - "!*.sample"
    - "!*.template"
    - __pycache__
    - "*.[Pp][Yy][CcOo]"
    - /config.json
    - /execute_record.json
    - /.toggle-*
  rules_see_package: false
