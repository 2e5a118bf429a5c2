"""Journals, recovery and replays. docs/recording.md and docs/replays.md describe them."""
