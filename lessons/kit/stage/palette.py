"""One palette, after Okabe and Ito's colour-blind-safe hues.

Write these constants into figures and markup. On a dark page the stage swaps each for its lighter twin,
so that it keeps a contrast of 4.5 to 1 and can colour text as well as lines.
"""

BLUE = "#0b6bb5"
ORANGE = "#b85200"
GREEN = "#007a5a"
PURPLE = "#a8478a"
GOLD = "#8a6d00"
SKY = "#147a94"
RED = "#c62839"  # kept for what broke
GREY = "#646b78"
INK = "#1c2230"  # the page's text
PAPER = "#fffffe"  # the page's background; not pure white, which would be swapped wherever it stood
FAINT = "#dfe3ea"  # padding, rules and empty cells

ON_DARK = {
    BLUE: "#5fb0f2",
    ORANGE: "#ff9a4d",
    GREEN: "#35c9a0",
    PURPLE: "#e795cb",
    GOLD: "#e3c84a",
    SKY: "#8fdcee",
    RED: "#ff7b86",
    GREY: "#9aa3b2",
    INK: "#e9ecf2",
    PAPER: "#11151d",
    FAINT: "#323a49",
}

# The stage sets these as CSS variables, beside --ink and --paper.
CSS_COLOURS = {
    "blue": BLUE,
    "orange": ORANGE,
    "green": GREEN,
    "purple": PURPLE,
    "gold": GOLD,
    "sky": SKY,
    "red": RED,
    "grey": GREY,
    "faint": FAINT,
}

# Give series a dash or a symbol as well as a colour.
SERIES = (BLUE, ORANGE, GREEN, PURPLE, GOLD, SKY)
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")

# Plotly colour scales for sizes, and for values of either sign.
SEQUENTIAL = "Cividis"
DIVERGING = [[0, ORANGE], [0.5, PAPER], [1, BLUE]]


def tint(colour: str, opacity: float) -> str:
    """A palette colour that lets the page show through, and is swapped on a dark page like the rest."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:g})"
