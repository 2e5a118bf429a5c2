"""What all of the simulation stands on: state, time, chance and geometry."""
