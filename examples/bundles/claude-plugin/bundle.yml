name: claude-plugin
version: 1.0.0
description: Rules for the repositories of Claude Code plugins
