"""The expression language: parsed and type-checked at load, and never passed to `eval`."""
