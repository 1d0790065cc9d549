"""Model-written verses for the tests."""

FIRST = [
    "I packed a thermos and a map inside my raincoat",
    "Sailed through the puddles like I'm steerin' a paper boat",
    "Met at the café where the buses make a turn",
    "And I can't tell the coffee that I've got no time to burn",
]
SECOND = [
    "Wind in the chimney keeps a rhythm with the clock",
    "Half of my lyrics are still hidden in a sock",
    "I don't mind waitin', I've been sharpenin' the pen",
    "Lost the first round, so I'm signin' up again",
]
VERSE = "\n".join(FIRST)
OTHER = "\n".join(SECOND)

_NAME_LINES = [
    ("nobody moves until we hear it from", "I roll through the city with the rest of my crew"),
    ("late train home and I am texting", "over the bridge where the morning is blue"),
    ("ask anybody, they remember", "up on the roof we were loving the view"),
    ("first on the guest list has to be", "twenty years deep in the very same crew"),
    ("bass so heavy that it woke up", "painted the door in a seaside blue"),
    ("borrowed a jacket from my cousin", "window seat ticket, I pay for the view"),
    ("all of these trophies go to", "loyal forever, that's word to the crew"),
    ("lunch on a Friday cooked by", "sirens are flashing in red and in blue"),
    ("who taught me chess? it was old man", "hills in the distance complete the view"),
    ("somebody pass that mic to", "dinner is served for a hungry crew"),
    ("wrote a long letter addressed to", "ink on my fingers has turned them blue"),
    ("summer got better when we found", "clouds rolled away and improved the view"),
]


def name_verses(name):
    """A dozen couplets that rhyme a made-up name with crew, blue and view."""
    return [f"{first} {name}\n{second}" for first, second in _NAME_LINES]


def files_holding(folder, text):
    return [
        path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()
    ]
