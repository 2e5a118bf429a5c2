"""Bot matches with no network, and what many of them say about a pack's balance."""
