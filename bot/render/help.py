"""The help text, for Discord and `barsmith chat`."""

EXAMPLES = {
    "/rhyme word:paper chase": "perfect, multi, slant and phrase rhymes; try about:money or kind:slant",
    "/scheme": "paste a verse and see its rhymes in colour; ' / ' also separates lines",
    "/bars end:midnight": "a couplet; try about:, answer:, punchline:, lines: or scheme:",
    "/contribute": "add a verse of your own, so that I learn your words",
    "/corpus stats": "what I have learned, and when",
    "/corpus mine": "your verses; also export, delete and forget",
}

STORED = (
    "Only verses sent with /contribute are stored, with your user id, the server's id, the time and "
    "what you agreed to. Nothing else that you type is stored or logged. /corpus forget deletes them all."
)
