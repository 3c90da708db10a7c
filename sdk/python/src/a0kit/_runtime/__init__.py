"""The interpreter component. It is built once, and runs whichever script it is given."""
