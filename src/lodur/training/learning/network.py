"""Mirror-equivariant networks: no gait comes out lopsided, and each sample trains both sides of the body."""

import re
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, normalize, silu

from lodur.training.envs.rollout import OBSERVATION_CLIP, PolicyWeights

HIDDEN_PAIRS = (128, 64)  # pairs of units in each hidden layer
LEAST_STD = 0.08
# The names of the numbers that change sign in a mirror.
_ODD = re.compile(r"^handedness$|^spin\.[xz]$|^(?!spin).*\.(y|turn)$|^travel\.z$|_lean$|(chest|neck)_twist$")

Halves = tuple[Tensor, Tensor]  # the even part, which a mirror leaves as it is, and the odd part, which it negates


def mirror_of(names: Sequence[str]) -> Tensor:
    """The matrix that mirrors a row of these numbers."""
    twins = [re.sub(r"_([lr])\b", lambda side: "_r" if side[1] == "l" else "_l", name) for name in names]
    signs = torch.tensor([-1.0 if _ODD.search(name) else 1.0 for name in names])
    return torch.eye(len(names))[[names.index(twin) for twin in twins]] * signs


class Network(nn.Module):
    """Each hidden unit has a twin that sees the mirror image of what it sees.

    In terms of the twins' sums and differences a layer falls into two separate halves, which halves the work.
    """

    mean: Tensor
    scale: Tensor

    def __init__(self, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        super().__init__()
        self._names = tuple(inputs)
        self._mirror = mirror_of(inputs)
        self._inputs, self._outputs = _axes(self._mirror), _axes(mirror_of(outputs))
        self.even, self.odd = (
            nn.ParameterList(
                nn.init.orthogonal_(torch.empty(after, before), 1.2 if after in HIDDEN_PAIRS else 0.02)
                for before, after in pairwise([len(first), *HIDDEN_PAIRS, len(last)])
            )
            for first, last in zip(self._inputs, self._outputs, strict=True)
        )
        self.biases = nn.ParameterList(torch.zeros(len(weight)) for weight in self.even)
        self.register_buffer("mean", torch.zeros(len(inputs)))
        self.register_buffer("scale", torch.ones(len(inputs)))

    def load_by_name(self, state: dict[str, Tensor], inputs: Sequence[str]) -> None:
        """Take the state of a network that read `inputs`, some of this one's. The others get no weight at first."""
        placing = torch.eye(len(self._names))[[self._names.index(name) for name in inputs]]
        state = dict(state)
        if tuple(inputs) != self._names:
            for half, old_axes, new_axes in zip(
                ("even.0", "odd.0"), _axes(mirror_of(inputs)), self._inputs, strict=True
            ):
                state[half] = state[half] @ old_axes @ placing @ new_axes.T
            state["mean"] = state["mean"] @ placing
            state["scale"] = state["scale"] @ placing + (1.0 - placing.sum(0))
        self.load_state_dict(state)

    def fit_normaliser(self, observations: Tensor) -> None:
        both = torch.cat([observations, observations @ self._mirror])
        self.mean, self.scale = both.mean(0), 1.0 / both.std(0).clamp(min=LEAST_STD)

    def normalise(self, observations: Tensor) -> Halves:
        observations = (observations - self.mean).mul_(self.scale).clamp_(-OBSERVATION_CLIP, OBSERVATION_CLIP)
        return observations @ self._inputs[0].T, observations @ self._inputs[1].T

    def forward(self, even: Tensor, odd: Tensor) -> Tensor:
        for layer in range(len(HIDDEN_PAIRS) + 1):
            even, odd = linear(even, self.even[layer], self.biases[layer]), linear(odd, self.odd[layer])
            if layer < len(HIDDEN_PAIRS):
                unit, twin = silu(even + odd), silu(even - odd)
                even, odd = unit + twin, unit - twin
        return even @ self._outputs[0] + odd @ self._outputs[1]

    @torch.no_grad()
    def load_weights(self, weights: PolicyWeights) -> None:
        """The inverse of `weights`."""
        self.mean, self.scale = torch.tensor(weights.mean), torch.tensor(weights.scale)
        for index, (before, after) in enumerate(pairwise(self._bases())):
            dense, bias = map(torch.tensor, weights.layers[index])
            inverse_after, inverse_before = (
                [each / (each[:1] @ each[:1].T) for each in end] for end in (after, before)
            )
            self.even[index].copy_(inverse_after[0] @ dense @ inverse_before[0].T)
            self.odd[index].copy_(inverse_after[1] @ dense @ inverse_before[1].T)
            self.biases[index].copy_(inverse_after[0] @ bias)

    def _bases(self) -> list[Halves]:
        """For the inputs, each hidden layer and the outputs: the rows that give their even and their odd half."""
        twins = [(torch.cat([eye, eye], 1), torch.cat([eye, -eye], 1)) for eye in map(torch.eye, HIDDEN_PAIRS)]
        return [self._inputs, *twins, self._outputs]

    @torch.no_grad()
    def weights(self) -> PolicyWeights:
        """The same function as plain dense layers."""
        layers = [
            ((after[0].T @ even @ before[0] + after[1].T @ odd @ before[1]).numpy(), (bias @ after[0]).numpy())
            for (before, after), even, odd, bias in zip(
                pairwise(self._bases()), self.even, self.odd, self.biases, strict=True
            )
        ]
        return PolicyWeights(self.mean.numpy(), self.scale.numpy(), layers)


def _axes(mirror: Tensor) -> Halves:
    """Orthonormal bases of the even and the odd subspace."""
    is_first_twin = mirror.abs().argmax(1) >= torch.arange(len(mirror))
    halves = ((torch.eye(len(mirror)) + sign * mirror)[is_first_twin] for sign in (1, -1))
    even, odd = (normalize(half[half.any(dim=1)]) for half in halves)
    return even, odd
