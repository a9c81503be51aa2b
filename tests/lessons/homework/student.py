"""Solves each kind from the question's text alone, without the engine. `r` rounds each result on the way."""

import math
import re


def numbers(text):
    return [float(each.replace("−", "-")) for each in re.findall(r"(?<![\w.])−?[0-9]+(?:\.[0-9]+)?", text)]


def optimizer(name, question, r, slip):
    scale, w, lr, *betas = numbers(question.text[0])
    m = v = 0
    start, scale = w, scale / 2 if slip == "left out the 2" else scale
    name = {"plain momentum": "momentum", "is AdaGrad": "adagrad"}.get(slip, name)
    for t in (1,) if slip == "after one step" else (1, 2):
        g = r(2 * scale * (start if slip in ("first gradient twice", "exactly lr") else w))
        if slip == "at 0 again":
            m = v = 0
        if name == "sgd":
            direction = g
        elif name in ("momentum", "nesterov"):
            m = r(betas[0] * m + g)
            direction = m if name == "momentum" else r(g + betas[0] * m)
        elif name == "adam":
            m, v = r(betas[0] * m + (1 - betas[0]) * g), r(betas[1] * v + (1 - betas[1]) * r(g * g))
            c1, c2 = (1, 1) if slip == "bias correction" else (r(1 - beta**t) for beta in betas)
            direction = r(r(m / c1) / r(math.sqrt(r(v / c2))))
        else:
            v = r(v + r(g * g)) if name == "adagrad" else r(betas[0] * v + (1 - betas[0]) * r(g * g))
            direction = r(g / r(math.sqrt(v)))
        w = r(w - r(lr * direction))
    return w


def lstm_step(question, r, slip):
    def sigmoid(z):
        return r(1 / (1 + r(math.exp(-z))))

    x, old_c, _ = numbers(question.text[0])
    z_f, z_i, z_g, z_o = (weight * x + bias for weight, bias in map(numbers, question.text[1:5]))
    g = sigmoid(z_g) if slip == "sigmoid for the candidate" else r(math.tanh(z_g))
    c = r(r(sigmoid(z_f) * old_c) * (slip != "left out the old memory") + r(sigmoid(z_i) * g))
    if slip == "is the new memory":
        return c
    squashed = r(math.tanh(old_c if slip == "used the old memory" else c))
    return r(sigmoid(z_o) * (c if slip == "left out the tanh" else squashed))


def padding(question, r, slip):
    _, *lengths = numbers(question.text[0])
    pads = [max(lengths) - length for length in lengths]
    wrong = {"all of the cells": sum(pads + lengths), "number of words": sum(lengths), "shortest": max(pads)}
    return wrong.get(slip, sum(pads))


def masked_mean(question, r, slip):
    values = numbers(question.text[0])
    mask = numbers(question.text[1])[: len(values)]
    kept = [value * keep for value, keep in zip(values, mask, strict=True)]
    total = sum(values if slip in ("without the mask", "added the padding") else kept)
    return r(total / (len(values) if slip in ("without the mask", "every position") else sum(mask)))


def output_length(question, r, slip):
    length, _, _, _, width, stride, zeros = map(int, numbers(question.text[0]))
    zeros, stride = zeros * (slip != "left out the padding"), 1 if slip == "left out the stride" else stride
    return fitting(length, width, stride, zeros) - (slip == "one short")


def parameters(question, r, slip):
    _, size, _, filters, width = numbers(question.text[0])
    size, filters = 1 if slip == "each word one weight" else size, 1 if slip == "one filter" else filters
    return filters * width * size + {"left out the biases": 0, "one bias for": 1}.get(slip, filters)


def feature_value(question, r, slip):
    def rows(text):
        return [numbers(row) for row in re.findall(r"\[([^]]*)]", text)]

    words, kernel, bias = rows(question.text[0]), rows(question.text[1]), numbers(question.text[1])[-2]
    start = int(numbers(question.text[2])[0]) - (slip == "window before")
    pairs = zip(words[start:], kernel[:: -1 if slip == "flipped" else 1], strict=False)
    total = sum(x * w for word, weights in pairs for x, w in zip(word, weights, strict=True))
    return total + bias * (slip != "left out the bias")


def fitting(length, span, stride, zeros):
    return len([start for start in range(-zeros, length + zeros, stride) if start + span <= length + zeros])


def dilated_length(question, r, slip):
    length, width, stride, zeros, dilation = map(int, numbers(question.text[0]))
    spans = {"left out the dilation": width, "gap after": width * dilation}
    return fitting(length, spans.get(slip, width + (width - 1) * (dilation - 1)), stride, zeros)


def image_size(question, r, slip):
    given, count = list(map(int, numbers(question.text[0]))), 1
    for length, span, stride, zeros in given[0::2], given[1::2]:
        zeros, stride = (
            zeros * (slip != "left out the padding"),
            1 if slip == "left out the stride" else stride,
        )
        count *= fitting(length, span, stride, zeros) - (slip == "one short")
    return count


def period(question, r, slip):
    work, timer = numbers(question.text[0])
    sleep = timer if "SIMPLE" in question.text[0] or slip == "SIMPLE's period" else max(timer - work, 0)
    return {"sleep alone": sleep, "work alone": work, "only slow": timer}.get(slip, work + sleep)


SOLVERS = {
    "lstm-step": lstm_step,
    "padding": padding,
    "masked-mean": masked_mean,
    "output-length": output_length,
    "parameters": parameters,
    "feature-value": feature_value,
    "dilated-length": dilated_length,
    "image-size": image_size,
    "period": period,
}
# Words from the sentence that names each mistake.
SLIPS = re.compile(
    "left out the 2|plain momentum|is AdaGrad|after one step|first gradient twice|exactly lr|at 0 again|"
    "without the mask|every position|added the padding|"
    "bias correction|sigmoid for the candidate|left out the old memory|is the new memory|used the old memory|"
    "left out the tanh|all of the cells|number of words|shortest|left out the padding|left out the stride|"
    "one short|each word one weight|one filter|left out the biases|one bias for|SIMPLE's period|sleep alone|"
    "left out the bias|window before|flipped|left out the dilation|gap after|"
    "work alone|only slow"
)


def solve(key, question, r=lambda exact: exact, mistake=None):
    slip = mistake and SLIPS.search(mistake.text)[0]
    return SOLVERS[key](question, r, slip) if key in SOLVERS else optimizer(key, question, r, slip)
