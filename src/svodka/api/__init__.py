"""The public verbs, which `svodka` re-exports: read the input, call the stages, type the result."""
