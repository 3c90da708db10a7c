name: builtin
version: 1.0.0
description: The rules that a0kit ships with
