"""From the core's plain data to text, embeds and pictures."""
