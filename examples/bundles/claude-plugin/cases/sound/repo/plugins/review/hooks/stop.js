// Nothing to tidy.
