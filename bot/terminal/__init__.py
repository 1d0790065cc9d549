"""The `barsmith` command."""
