"""The verses that members and operators have added, in SQLite."""
