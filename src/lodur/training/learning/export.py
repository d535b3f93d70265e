"""Writes a policy as ONNX, in plain operators that any runtime has, and reads one back to train it further.

The `walk` policy is a mixture of experts, with a network for each gait. Its inputs are each expert's in turn, and then
the gaits' weights, by which it mixes their actions.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import onnx
from boltons.fileutils import atomic_save
from onnx import TensorProto, helper, numpy_helper

from lodur.body.policy import INPUT, OUTPUT, Policy, description_of, observations_in
from lodur.body.tracking.observation import GAIT_WEIGHTS
from lodur.core.model.targets import GAITS, WALKING
from lodur.training.envs.rollout import OBSERVATION_CLIP, Floats, PolicyWeights

OPSET, IR_VERSION = 15, 8


class Expert(NamedTuple):
    """One network as a file holds it. Its first layer takes the inputs in their own units."""

    inputs: list[str]
    limits: Floats  # the least and the most of each input
    layers: list[tuple[Floats, Floats]]
    commands: list[str]  # that made it

    @classmethod
    def of(cls, weights: PolicyWeights, inputs: Sequence[str], commands: Sequence[str]) -> Self:
        (first, bias), reach = weights.layers[0], OBSERVATION_CLIP / weights.scale
        first, bias = first * weights.scale, bias - first @ (weights.scale * weights.mean)
        # In training the gaits' weights always read as a walk, so they are folded into the bias.
        kept = [index for index, name in enumerate(inputs) if name not in GAIT_WEIGHTS]
        bias = bias + first @ np.array([name == GAIT_WEIGHTS[WALKING] for name in inputs], np.float32)
        limits = np.array([weights.mean - reach, weights.mean + reach], np.float32)[:, kept]
        return cls(
            [inputs[index] for index in kept], limits, [(first[:, kept], bias), *weights.layers[1:]], [*commands]
        )

    def weights(self, widening: float = 1.0) -> PolicyWeights:
        """The inverse of `of`, with the inputs' limits this many times as wide."""
        (least, most), ((first, bias), *rest) = self.limits, self.layers
        mean, scale = (least + most) / 2, 2 * OBSERVATION_CLIP / (widening * (most - least))
        return PolicyWeights(mean, scale, [(first / scale, bias + first @ mean), *rest])


def write_policy(file: Path, skill: int, experts: dict[int, Expert]) -> None:
    """Takes the experts by gait. The walking one stands in for any that is missing."""
    experts = dict(sorted(experts.items()))
    inputs = [name for expert in experts.values() for name in expert.inputs]
    limits = np.concatenate([expert.limits for expert in experts.values()], axis=1)
    constants: dict[str, Any] = {}
    if len(experts) == 1:
        nodes = _network_nodes(experts[WALKING], "", INPUT, OUTPUT, constants)
    else:
        nodes = _mixture_nodes(experts, constants)
        inputs, limits = [*inputs, *GAIT_WEIGHTS], np.c_[limits, [[0.0] * len(GAITS), [1.0] * len(GAITS)]]
    graph = helper.make_graph(
        nodes,
        "policy",
        [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, ["bodies", len(inputs)])],
        [helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, ["bodies", len(experts[WALKING].layers[-1][1])])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    opsets = [helper.make_opsetid("", OPSET)]
    model = helper.make_model(graph, producer_name="lodur", opset_imports=opsets, ir_version=IR_VERSION)
    facts: dict[str, Any] = {"observations": inputs, "limits": limits.tolist(), "commands": experts[WALKING].commands}
    if others := {GAITS[gait]: expert.commands for gait, expert in experts.items() if gait != WALKING}:
        facts["expert_commands"] = others
    metadata = description_of(skill) | {f"lodur.{name}": json.dumps(fact) for name, fact in facts.items()}
    helper.set_model_props(model, metadata)
    with atomic_save(str(file), overwrite_part=True) as saved:
        saved.write(model.SerializeToString())


def _mixture_nodes(experts: dict[int, Expert], constants: dict[str, Any]) -> list[Any]:
    """An expert is run only if some body gives it weight."""

    def columns(name: str, start: int, count: int) -> Any:
        constants[f"{name}.start"], constants[f"{name}.end"] = np.array([start]), np.array([start + count])
        return helper.make_node("Slice", [INPUT, f"{name}.start", f"{name}.end", "columns"], [name])

    def branch(nodes: list[Any]) -> Any:
        (result,) = nodes[-1].output
        return helper.make_graph(nodes, result, [], [helper.make_tensor_value_info(result, TensorProto.FLOAT, None)])

    constants["columns"], constants["zero"] = np.array([1]), np.zeros((), np.float32)
    starts = np.cumsum([0, *(len(expert.inputs) for expert in experts.values())])
    nodes = [columns(weight, starts[-1] + gait, 1) for gait, weight in enumerate(GAIT_WEIGHTS)]
    for start, (gait, expert) in zip(starts, experts.items(), strict=False):
        name = GAITS[gait]
        weights = [each for its, each in enumerate(GAIT_WEIGHTS) if (its if its in experts else WALKING) == gait]
        network = [
            columns(f"{name}.inputs", start, len(expert.inputs)),
            *_network_nodes(expert, _prefix(gait), f"{name}.inputs", f"{name}.means", constants),
            helper.make_node("Mul", [f"{name}.means", f"{name}.total"], [f"{name}.weighted"]),
        ]
        nothing = [helper.make_node("Identity", ["nothing"], [f"{name}.nothing"])]
        nodes += [
            helper.make_node("Sum", weights, [f"{name}.total"]),
            helper.make_node("ReduceMax", [f"{name}.total"], [f"{name}.most"], keepdims=0),
            helper.make_node("Greater", [f"{name}.most", "zero"], [f"{name}.is_used"]),
            helper.make_node(
                "If", [f"{name}.is_used"], [f"{name}.share"], then_branch=branch(network), else_branch=branch(nothing)
            ),
        ]
    constants["no_actions"] = np.zeros((1, len(experts[WALKING].layers[-1][1])), np.float32)
    nodes.insert(len(GAITS), helper.make_node("Mul", [GAIT_WEIGHTS[WALKING], "no_actions"], ["nothing"]))
    return [*nodes, helper.make_node("Sum", [f"{GAITS[gait]}.share" for gait in experts], [OUTPUT])]


def _network_nodes(expert: Expert, prefix: str, source: str, result: str, constants: dict[str, Any]) -> list[Any]:
    nodes = []
    for at, layer in enumerate(expert.layers):
        weight, bias, total, gate, hidden = (f"{prefix}{name}{at}" for name in ("weight", "bias", "total", "gate", "x"))
        constants[weight], constants[bias] = (each.astype(np.float32) for each in layer)
        is_last = at == len(expert.layers) - 1
        nodes.append(helper.make_node("Gemm", [source, weight, bias], [result if is_last else total], transB=1))
        if not is_last:
            nodes += [helper.make_node("Sigmoid", [total], [gate]), helper.make_node("Mul", [total, gate], [hidden])]
        source = hidden
    return nodes


def _prefix(gait: int) -> str:
    return "" if gait == WALKING else f"{GAITS[gait]}."


def read_policy(file: Path, skill: int) -> dict[int, Expert]:
    """The inverse of `write_policy`."""
    limits = Policy(file, skill, 0).inputs[1:]  # which refuses a file that does not fit
    model = onnx.load(file)
    facts = {entry.key: entry.value for entry in model.metadata_props}
    constants = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    inputs, experts, start = observations_in(facts, skill), {}, 0
    try:
        commands = {"walk": json.loads(facts["lodur.commands"]), **json.loads(facts.get("lodur.expert_commands", "{}"))}
        for name, made_by in commands.items():
            prefix = _prefix(GAITS.index(name))
            depth = sum(each.startswith(f"{prefix}weight") for each in constants)
            layers = [(constants[f"{prefix}weight{at}"], constants[f"{prefix}bias{at}"]) for at in range(depth)]
            columns = slice(start, start := start + layers[0][0].shape[1])
            experts[GAITS.index(name)] = Expert(inputs[columns], limits[:, columns], layers, list(made_by))
    except (KeyError, IndexError, TypeError, ValueError):
        raise ValueError(f"The policy {file} cannot be trained further: `lodur train` did not write it.") from None
    return experts
