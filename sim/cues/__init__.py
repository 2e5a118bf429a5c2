"""Client trees, run by the same runtime as the server's."""
