findings:
  - { rule: claude/manifest, message: there is no plugin }
skipped: [claude/hook-script, claude/unresolved-skill, claude/tool-not-allowed]
