"""Level actions, each a `LevelEvent`."""
