"""Running as an Agones game server. docs/kubernetes.md explains it."""
