name: builtin
version: 2.0.0
description: The rules that a0kit ships with
conventions:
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
    code:
      ["*.py", "*.js", "*.mjs", "*.cjs", "*.html", "*.css", "*.sh", /default_config.yaml,
       "!*.min.*", "!*.config.*", "!*.test.*", "!test_*", "!conftest.py", "!/build*.*", "!/setup.py",
       "!/scripts/build*", "!/scripts/package*", "!/scripts/release*", "!/scripts/*test*",
       "!/docs/**", "!/examples/**"]
    rules_see_package: true
