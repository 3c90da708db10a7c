name: builtin
version: 2.0.0
description: The rules that a0kit ships with
conventions:
  tour: I take a tour of the web UI
