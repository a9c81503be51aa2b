"""The engine's classifier written again in plain PyTorch: the yardstick for its speed and its numbers."""

import numpy as np
import torch
from torch import Tensor, nn

from looplab.engine.checks import Floats
from looplab.engine.training.classifier import Classifier, Texts


class TorchClassifier(nn.Module):
    """Starts from the weights of the engine's `classifier`, which must learn its vectors."""

    def __init__(self, classifier: Classifier) -> None:
        super().__init__()
        self.design = design = classifier.design
        weights = classifier.weights
        size = weights["vectors"].shape[1]
        self.embedding = nn.Embedding(*weights["vectors"].shape)
        self.dropout = nn.Dropout(design.dropout)
        self.head = nn.Linear(*weights["head"].shape)
        # Each of PyTorch's parameters, beside the same numbers in the engine.
        self.twins = {
            "vectors": self.embedding.weight,
            "head": self.head.weight.T,
            "head_bias": self.head.bias,
        }
        self.convolutions = nn.ModuleList()
        if design.recurs:
            self.recurrent: nn.Module = nn.LSTM(size, design.hidden, batch_first=True)
            if design.model == "rnn":
                cell = design.cell.kind.name.lower()  # PyTorch has "tanh" and "relu"
                self.recurrent = nn.RNN(size, design.hidden, nonlinearity=cell, batch_first=True)
            wx, wr, bias, second_bias = self.recurrent.parameters()
            nn.init.zeros_(second_bias).requires_grad_(False)  # the engine has one bias, like ND4J and Keras
            self.twins |= {"wx": wx.T, "wr": wr.T, "bias": bias}
        for width, filters in design.filters_by_width.items() if design.convolves else ():
            flat = design.model == "cnn1d"
            layer = nn.Conv1d(size, filters, width) if flat else nn.Conv2d(1, filters, (width, size))
            kernel, bias = layer.parameters()
            self.convolutions.append(layer)
            self.twins |= {f"kernel{width}": kernel if flat else kernel[:, 0].mT, f"bias{width}": bias}
        self.twins = {name: twin.detach() for name, twin in self.twins.items()}
        for name, twin in self.twins.items():
            twin.copy_(torch.from_numpy(weights[name]))

    def weights(self) -> dict[str, Floats]:
        """The present weights, under the engine's names and in its shapes."""
        return {name: twin.numpy() for name, twin in self.twins.items()}

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """Scores for ids [B, any width] that are padded on the right."""
        design = self.design
        steps = torch.arange(max(int(lengths.max()), max(design.widths) if design.convolves else 1))
        real = (steps < lengths[:, None])[..., None]
        x = self.dropout(self.embedding(ids[:, : len(steps)])) * real
        lengths = lengths.clamp(min=1) if design.mask else torch.full_like(lengths, len(steps))
        if design.model == "mean":
            features = x.sum(1) / lengths[:, None]
        elif design.recurs:
            # Packing would be slower on a CPU, and padding on the right can't reach an earlier step.
            h, _ = self.recurrent(x)
            if design.pool == "last":
                features = h[torch.arange(len(h)), lengths - 1]
            elif design.pool == "mean":
                features = (h * (steps < lengths[:, None])[..., None]).sum(1) / lengths[:, None]
            else:
                features = h.masked_fill((steps >= lengths[:, None])[..., None], -torch.inf).max(1).values
        else:
            pooled = []
            for width, layer in zip(design.widths, self.convolutions, strict=True):
                maps = layer(x.mT) if design.model == "cnn1d" else layer(x[:, None])[..., 0]
                beyond = steps[: maps.shape[2]] > (lengths[:, None, None] - width).clamp(min=0)
                if design.pool == "mean":
                    pooled.append(maps.relu().masked_fill(beyond, 0).sum(2) / (~beyond).sum(2))
                else:
                    pooled.append(maps.masked_fill(beyond, -torch.inf).max(2).values)
            features = torch.cat(pooled, 1).relu()
        scores: Tensor = self.head(features)
        return scores


def padded_ids(texts: Texts, least: int) -> tuple[Tensor, Tensor]:
    """All the texts as one matrix of ids, at least `least` wide, and their lengths."""
    steps = np.arange(max(texts.lengths.max(), least))
    ids = np.where(
        steps < texts.lengths[:, None], texts.ids.take(texts.starts[:, None] + steps, mode="clip"), 0
    )
    return torch.from_numpy(ids), torch.from_numpy(texts.lengths)
