"""Levels: their seats, their rules and their pooled events."""
