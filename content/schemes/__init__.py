"""What designers may write. Importing a scheme's module registers it."""
