"""Questions to work by hand: a value of a feature map, the size of an output, and a layer's parameters."""

from random import Random

import numpy as np

from looplab.engine.checks import Floats
from looplab.engine.tensors.equations import convolve, output_size
from looplab.lessons.kit.declare.exercise import Exercise, UsualMistake, Variant, printed
from looplab.lessons.layouts.model.layouts import CNN1D
from looplab.lessons.layouts.model.text_cnn import Slide, layers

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
        return layers((1, length, size), CNN1D, {width: filters}, Slide(stride, padding), classes=2)[
            0
        ].output[2]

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
            "n counts the positions at which the window fits.",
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
    layer = layers((1, length, size), CNN1D, {width: filters}, Slide(), classes=2)[0]
    weights = layer.parameters - filters
    return Variant(
        [
            f"A sentence has {length} words, and each word is a vector of {size} numbers. A 1-D convolution "
            f"reads it with {filters} filters of width {width}. Each filter has a bias.",
            "How many parameters (weights and biases) does this layer have?",
        ],
        layer.parameters,
        working=[
            "A filter has one weight for each number in its window. Every window uses the same weights, "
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


def _typed(matrix: Floats) -> str:
    """For a link."""
    return ";".join(",".join(f"{value:g}" for value in row) for row in matrix)


def _written(matrix: Floats) -> str:
    return ", ".join(f"[{', '.join(map(printed, row))}]" for row in matrix)


def _feature_value(random: Random) -> Variant:
    length, size, width = random.randint(4, 6), random.randint(2, 3), 2
    x, kernel = (
        np.array([[random.randint(-most, most) for _ in range(size)] for _ in range(rows)], float)
        for rows, most in ((length, 4), (width, 3))
    )
    bias, index = random.choice((-3, -2, -1, 1, 2, 3)), random.randint(1, length - width)

    def value(weights: Floats, at: int) -> int:
        return int(convolve(x, weights, bias, (1, 1), (0, 0), (1, 1))[at, 0])

    answer, window = value(kernel, index), x[index : index + width]
    terms = [
        " × ".join(f"({printed(each)})" if each < 0 else printed(each) for each in pair)
        for pair in zip(window.ravel(), kernel.ravel(), strict=True)
    ]
    return Variant(
        [
            f"The words of a sentence have these vectors, in order: {_written(x)}.",
            f"A filter of width {width} has these weights for the first and the second word of its window: "
            f"{_written(kernel)}. Its bias is {printed(bias)}. The stride is 1, and there is no padding.",
            f"What is value {index} of the feature map, before the ReLU? Count the values from 0.",
        ],
        answer,
        working=[
            f"Window {index} holds words {index} and {index + 1}, counted from 0: {_written(window)}.",
            f"sum of the products = {' + '.join(terms)} = {printed(answer - bias)}",
            f"value = {printed(answer - bias)} {'−' if bias < 0 else '+'} {abs(bias)} = {printed(answer)}",
        ],
        mistakes=[
            UsualMistake(answer - bias, "You left out the bias, which is added to every window's sum."),
            UsualMistake(value(kernel, index - 1), "You took the window before. The first value is value 0."),
            UsualMistake(
                value(kernel[::-1], index), "You flipped the kernel. A CNN uses it as it is written."
            ),
        ],
        path="layouts",
        query={"view": "kernel", "matrix": _typed(x), "kernel": _typed(kernel), "bias": bias},
    )


def _dilated_length(random: Random) -> Variant:
    length, width = random.randint(14, 28), random.randint(2, 4)
    stride, padding, dilation = random.randint(1, 3), random.randint(0, 2), random.randint(2, 4)
    answer, span = output_size(length, width, stride, padding, dilation), Slide(dilation=dilation).span(width)
    text, room = " ".join(WORDS.split()[:length]), length + 2 * padding - span
    return Variant(
        [
            f"A sentence has {length} words. A convolution reads it with a kernel of width {width}, a stride "
            f"of {stride}, zero padding of {padding} at each end, and a dilation of {dilation}.",
            "How many values does each feature map have?",
        ],
        answer,
        working=[
            f"With dilation, the {width} words of a window stand {dilation} positions apart.",
            f"positions that a window covers = {dilation} × ({width} − 1) + 1 = {span}",
            f"room to move after the first window = {length} + 2 × {padding} − {span} = {room}",
            f"values = floor({room} / {stride}) + 1 = {answer}",
        ],
        mistakes=[
            UsualMistake(
                output_size(length, width, stride, padding, 1),
                "You left out the dilation, which makes a window cover more positions.",
            ),
            UsualMistake(
                output_size(length, width * dilation, stride, padding, 1),
                f"You counted a gap after the last word. A window covers {span} positions.",
            ),
        ],
        path="layouts",
        query={"view": "kernel", "text": text, "sentence": 0, "width": width}
        | {"stride": stride, "padding": padding, "dilation": dilation},
    )


def _image_size(random: Random) -> Variant:
    sizes, kernel = (
        (random.randint(6, 14), random.randint(5, 10)),
        (random.randint(2, 5), random.randint(2, 4)),
    )
    stride, padding = (
        (random.randint(1, 3), random.randint(2, 3)),
        (random.randint(1, 2), random.randint(0, 2)),
    )

    def output(stride: tuple[int, int], padding: tuple[int, int]) -> list[int]:
        return list(map(output_size, sizes, kernel, stride, padding, (1, 1)))

    rows, columns = output(stride, padding)
    axes = zip(("rows", "columns"), sizes, padding, kernel, stride, (rows, columns), strict=True)
    query = {"view": "kernel", "matrix": _typed(np.ones(sizes)), "kernel": _typed(np.ones(kernel)), "bias": 0}
    return Variant(
        [
            f"An image has {sizes[0]} rows and {sizes[1]} columns, and a kernel has {kernel[0]} rows and "
            f"{kernel[1]} columns. The stride is {stride[0]} down and {stride[1]} across. The zero padding "
            f"is {padding[0]} above and below, and {padding[1]} on the left and on the right.",
            "How many values does the feature map have in all?",
        ],
        rows * columns,
        working=[
            "Each axis follows the same rule, with its own numbers.",
            *("{} = floor(({} + 2 × {} − {}) / {}) + 1 = {}".format(*axis) for axis in axes),
            f"values = {rows} × {columns} = {rows * columns}",
        ],
        mistakes=[
            UsualMistake(
                int(np.prod(output(stride, (0, 0)))),
                "You left out the padding, which adds to both ends of an axis.",
            ),
            UsualMistake(
                int(np.prod(output((1, 1), padding))), "You left out the stride, which divides each axis."
            ),
            UsualMistake(
                (rows - 1) * (columns - 1), "You are one short on each axis. Count the first window too."
            ),
        ],
        path="layouts",
        query=query
        | {
            "stride": stride[0],
            "padding": padding[0],
            "stride_across": stride[1],
            "padding_across": padding[1],
        },
    )


EXERCISES = [
    Exercise("parameters", "The parameters of a layer", _parameters),
    Exercise("output-length", "The length of a layer's output", _output_length),
    Exercise("feature-value", "One value of a feature map", _feature_value),
    Exercise("dilated-length", "The length of an output with dilation", _dilated_length),
    Exercise("image-size", "The size of a 2-D output", _image_size),
]
