skipped: [house/todo]
