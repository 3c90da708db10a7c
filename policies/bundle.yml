name: builtin
version: 1.0.1
description: The rules that a0kit ships with
