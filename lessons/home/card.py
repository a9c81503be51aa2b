"""The first card in the diagram of the loop. It belongs to no lesson."""

from looplab.lessons.kit.declare.lesson import Card
from looplab.lessons.kit.stage.palette import INK
from looplab.lessons.kit.stage.sketch import either

SENTENCES = (
    "the plot never gets going",
    "loved it",
    "a warm and clever little film",
    "far too long",
    "worth every minute of it",
    "dull",
)


def _picture() -> list[str]:
    return [
        f'<text x="8" y="{16 + 17 * row}" font-size="13" style="fill:{either(INK)}">{sentence}</text>'
        for row, sentence in enumerate(SENTENCES)
    ]


TEXT_CARD = Card("Sentences with labels. You can upload your own.", _picture)
