"""An example plug-in. Importing a module that defines a scheme is what registers its type."""

from tickwood_storm import crescendo, swap_places, thunderstorm

__all__ = ["crescendo", "swap_places", "thunderstorm"]
