"""SOAP (Vyas and others, 2024): Adam, run in the eigenbasis of each weight matrix's Shampoo preconditioner.

On networks this small it costs little more than Adam, and PyTorch does not have it.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

BETA_1, BETA_2, PRECONDITION_EVERY = 0.9, 0.99, 40


class Soap(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], learning_rate: float) -> None:
        super().__init__(parameters, {"lr": learning_rate})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for parameter in filter(torch.numel, group["params"]):
                parameter -= group["lr"] * _direction(self.state[parameter], parameter.grad)


def _direction(state: dict[str, Any], gradient: Tensor) -> Tensor:
    if not state:
        state.update(count=0, mean=torch.zeros_like(gradient), square=torch.zeros_like(gradient))
        for side, size in zip(("rows", "columns"), gradient.shape if gradient.dim() == 2 else (), strict=False):
            state[side], state[f"{side}_axes"] = torch.zeros(size, size), torch.eye(size)
    state["count"] += 1
    mean: Tensor = state["mean"].lerp_(gradient, 1 - BETA_1) / (1 - BETA_1 ** state["count"])
    if gradient.dim() == 1:
        return mean / _adam_denominator(state, gradient)
    state["rows"].addmm_(gradient, gradient.T, beta=BETA_2)
    state["columns"].addmm_(gradient.T, gradient, beta=BETA_2)
    if state["count"] % PRECONDITION_EVERY == 1:
        for side in ("rows", "columns"):
            state[f"{side}_axes"] = torch.linalg.eigh(state[side].double()).eigenvectors.float()
    left, right = state["rows_axes"], state["columns_axes"]
    return left @ (left.T @ mean @ right / _adam_denominator(state, left.T @ gradient @ right)) @ right.T  # type: ignore[no-any-return]


def _adam_denominator(state: dict[str, Any], gradient: Tensor) -> Tensor:
    square: Tensor = state["square"].lerp_(gradient * gradient, 1 - BETA_2)
    return (square / (1 - BETA_2 ** state["count"])).sqrt_().add_(1e-7)  # type: ignore[no-any-return]
