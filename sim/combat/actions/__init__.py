"""The tree nodes through which content acts on a fight."""
