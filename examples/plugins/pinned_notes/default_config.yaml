heading: Pinned notes
max_notes: 20
keep_days: 30
