"""Designers' tests: running scenarios and reporting on them."""
