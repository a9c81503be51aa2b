"""Questions to work by hand: the length of a convolution's output, and its parameters."""

from random import Random

from looplab.lessons.kit.declare.exercise import Exercise, UsualMistake, Variant
from looplab.lessons.layouts.model.layouts import CNN1D
from looplab.lessons.layouts.model.text_cnn import layers

WORDS = (
    "we walked along the river until the rain came and then we sat in a small cafe and talked about the film "
    "that none of us had liked very much"
)


def _query(length: int, size: int, width: int, filters: int) -> dict[str, object]:
    text = " ".join(WORDS.split()[:length])
    sizes = {"vector_size": size, "widths": width, "filters": filters}
    return {"view": "network", "format": "CNN1D", "text": text, "sentence": 0, **sizes}


def _output_length(random: Random) -> Variant:
    length, size, filters = random.randint(9, 28), random.choice((4, 8, 50)), random.choice((2, 16, 32, 64))
    width, stride, padding = random.randint(2, 5), random.randint(1, 3), random.randint(1, 2)

    def windows(stride: int, padding: int) -> int:
        return layers((1, length, size), CNN1D, [width], filters, stride, padding, classes=2)[0].output[2]

    answer, padded = windows(stride, padding), length + 2 * padding
    mistakes = [
        UsualMistake(
            answer - 1, "You are one short. Count the first window too, and the padding at both ends."
        ),
        UsualMistake(windows(stride, 0), "You left out the padding, which adds to both ends."),
        UsualMistake(
            windows(1, padding), f"You left out the stride. The window moves {stride} words at a time."
        ),
    ]
    return Variant(
        [
            f"A sentence has {length} words, and each word is a vector of {size} numbers. A 1-D convolution "
            f"reads it with {filters} filters of width {width}, a stride of {stride}, and zero padding of "
            f"{padding} at each end.",
            f"The output has the shape [1, {filters}, n]. What is n?",
        ],
        answer,
        working=[
            "n counts the places at which the window fits.",
            f"length with padding = {length} + 2 × {padding} = {padded}",
            f"room to move after the first window = {padded} − {width} = {padded - width}",
            "Divide by the stride, round down, and add 1 for the first window.",
            f"n = floor({padded - width} / {stride}) + 1 = {answer}",
        ],
        mistakes=mistakes if stride > 1 else mistakes[:2],
        path="layouts",
        query=_query(length, size, width, filters) | {"stride": stride, "padding": padding},
    )


def _parameters(random: Random) -> Variant:
    length, size = random.randint(6, 12), random.choice((8, 16, 25, 32, 50, 64, 100, 200, 300))
    width, filters = random.randint(2, 5), random.choice((4, 8, 10, 16, 20, 32, 64, 100, 128))
    layer = layers((1, length, size), CNN1D, [width], filters, stride=1, padding=0, classes=2)[0]
    weights = layer.parameters - filters
    return Variant(
        [
            f"A sentence has {length} words, and each word is a vector of {size} numbers. A 1-D convolution "
            f"reads it with {filters} filters of width {width}. Each filter has a bias.",
            "How many parameters (weights and biases) does this layer have?",
        ],
        layer.parameters,
        working=[
            "A filter has one weight for each number in its window. It uses the same weights at every place, "
            "so the sentence's length plays no part.",
            f"weights = {filters} × {size} × {width} = {weights}",
            f"parameters = {weights} + {filters} = {layer.parameters}",
        ],
        mistakes=[
            UsualMistake(weights, "You left out the biases. Each filter has one."),
            UsualMistake(weights + 1, "You counted one bias for the layer. Each filter has its own."),
            UsualMistake(filters * (width + 1), f"You gave each word one weight. A word has {size} numbers."),
            UsualMistake(layer.parameters // filters, f"That is one filter. The layer has {filters}."),
        ],
        path="layouts",
        query=_query(length, size, width, filters),
    )


EXERCISES = [
    Exercise("parameters", "The parameters of a layer", _parameters),
    Exercise("output-length", "The length of a layer's output", _output_length),
]
