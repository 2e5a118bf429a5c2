"""From the bytes of a file to data that knows its lines."""
