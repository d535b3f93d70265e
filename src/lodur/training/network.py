"""Networks that treat left and right alike, so that no gait comes out lopsided and every lesson is learned twice."""

import re
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from lodur.training.rollout import WIDEST_INPUT, Weights

HIDDEN = (256, 128)
LEAST_SPREAD = 0.08
# The names of the numbers that change sign in a mirror.
_ODD = re.compile(r"^handedness$|^spin\.[xz]$|^(?!spin).*\.(y|turn)$|^travel\.z$|_lean$|(chest|neck)_twist$")

Mirror = tuple[Tensor, Tensor]  # where each number comes from, and its sign


def mirror_of(names: Sequence[str]) -> Mirror:
    twins = [re.sub(r"_([lr])\b", lambda side: "_r" if side[1] == "l" else "_l", name) for name in names]
    signs = [-1.0 if _ODD.search(name) else 1.0 for name in names]
    return torch.tensor([names.index(twin) for twin in twins]), torch.tensor(signs)


class Network(nn.Module):
    """Each hidden unit has a twin that sees the mirror image of what it sees."""

    mean: Tensor
    scale: Tensor

    def __init__(self, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        super().__init__()
        hidden = [(torch.arange(width).flip(0), torch.ones(width)) for width in HIDDEN]
        self._mirrors = [mirror_of(inputs), *hidden, mirror_of(outputs)]
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise([len(inputs), *HIDDEN, len(outputs)]))
        for layer, gain in zip(self.layers, [2.0] * len(HIDDEN) + [0.02], strict=True):
            nn.init.orthogonal_(layer.get_parameter("weight"), gain)
            nn.init.zeros_(layer.get_parameter("bias"))
        self.register_buffer("mean", torch.zeros(len(inputs)))
        self.register_buffer("scale", torch.ones(len(inputs)))

    def calibrate(self, rows: Tensor) -> None:
        source, sign = self._mirrors[0]
        both = torch.cat([rows, rows[:, source] * sign])
        self.mean, self.scale = both.mean(0), 1.0 / both.std(0).clamp(min=LEAST_SPREAD)

    def normalise(self, rows: Tensor) -> Tensor:
        return (rows - self.mean).mul_(self.scale).clamp_(-WIDEST_INPUT, WIDEST_INPUT)

    def forward(self, normalised: Tensor) -> Tensor:
        *hidden, last = self._tied()
        for weight, bias in hidden:
            normalised = nn.functional.silu(nn.functional.linear(normalised, weight, bias))
        return nn.functional.linear(normalised, *last)

    def weights(self) -> Weights:
        layers = [(weight.detach().numpy(), bias.detach().numpy()) for weight, bias in self._tied()]
        return Weights(self.mean.numpy(), self.scale.numpy(), layers)

    def _tied(self) -> list[tuple[Tensor, Tensor]]:
        tied = []
        for layer, ((columns, column_signs), (rows, signs)) in zip(self.layers, pairwise(self._mirrors), strict=True):
            weight, bias = layer.get_parameter("weight"), layer.get_parameter("bias")
            twin = weight.index_select(0, rows).index_select(1, columns) * torch.outer(signs, column_signs)
            tied.append(((weight + twin) / 2, (bias + bias[rows] * signs) / 2))
        return tied
