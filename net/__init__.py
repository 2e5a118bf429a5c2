"""From sockets to commands, and from events to frames; and the Python client."""

from net.client.client import Client
from net.client.errors import ClientError

__all__ = ["Client", "ClientError"]
