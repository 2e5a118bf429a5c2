"""Load from real websocket clients: `tickwood load`, and the benchmarks of the service."""
