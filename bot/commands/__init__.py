"""One module per slash command. Each reads its input, calls the core and renders the result."""
