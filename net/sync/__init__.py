"""From a match's ticks to the bytes that each client may see. Compiled together with `sim`."""
