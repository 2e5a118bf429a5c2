"""The ground: walls, paths, neighbours and vision."""
