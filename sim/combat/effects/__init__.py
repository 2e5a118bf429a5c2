"""What buffs do."""
