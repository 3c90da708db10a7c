paths:
  .github/workflows/*.yml:
    ignore:
      # actionlint does not know `$/` yet. A test checks these calls as if they said `./`.
      - specifying action "\$/[^"]*" in invalid format
