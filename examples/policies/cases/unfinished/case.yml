findings:
  - rule: house/todo
    message: unfinished text
    path: README.md
    line: 3
    column: 9
