"""The event-driven behaviour tree runtime."""
