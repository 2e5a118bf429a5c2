"""Changing content files in place: only what differs is touched, and all files or none."""
