"""The debugger: following live matches, and going back through replays and scenarios."""
