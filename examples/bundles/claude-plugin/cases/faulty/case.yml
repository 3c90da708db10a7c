findings:
  - { rule: claude/version-drift, message: "listed as 1.0.0", path: .claude-plugin/marketplace.json, line: 6 }
  - { rule: claude/hook-script, message: "guard.sh` is not executable", line: 3 }
  - { rule: claude/hook-script, message: "stop.js` does not exist", line: 4 }
  - { rule: claude/unresolved-skill, message: ./skills/gone, path: plugins/review/.claude-plugin/plugin.json }
  - { rule: claude/unresolved-skill, message: code-reviews, line: 4, column: 5 }
  - { rule: claude/tool-not-allowed, message: "`Bash`", line: 4 }
  - { rule: claude/tool-not-allowed, message: "`Agent`", line: 6, column: 9 }
  - { rule: claude/tool-not-allowed, message: "`mcp__github__comment`" }
