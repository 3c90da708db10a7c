# The conventions of a bundle that states none, such as builtin 1.0.1.
# Locks rely on them, so they never change. Today's are in policies/bundle.yml.
tour: I take a tour of the web UI
