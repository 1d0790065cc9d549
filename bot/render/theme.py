"""Colours. Dark text on a light chip reads the same in dark and light themes."""

Colour = tuple[int, int, int]

ACCENT = 0xE69F00
INK: Colour = (18, 18, 22)
PAPER: Colour = (250, 249, 245)
FAINT: Colour = (105, 105, 112)

# Light hues, ordered so that neighbours differ under red-green colour blindness too.
_FAMILIES: tuple[Colour, ...] = (
    (255, 190, 70), (120, 195, 250), (250, 165, 205), (115, 220, 175), (250, 238, 95), (190, 170, 255),
    (255, 145, 115), (170, 240, 245), (190, 220, 95), (200, 200, 205), (220, 180, 140), (245, 205, 250),
)  # fmt: skip


def family_colour(number: int) -> Colour:
    return _FAMILIES[number % len(_FAMILIES)]
