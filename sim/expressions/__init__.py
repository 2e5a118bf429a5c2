"""Compiled expressions: trees of small immutable nodes, evaluated against a scope."""
