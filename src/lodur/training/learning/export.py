"""Writes a policy as ONNX, in plain operators that any runtime has, and reads one back to train it further."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from boltons.fileutils import atomic_save
from onnx import TensorProto, helper, numpy_helper

from lodur.body.policy import INPUT, OUTPUT, Policy, description_of, observations_in
from lodur.training.envs.rollout import OBSERVATION_CLIP, Floats, PolicyWeights

OPSET, IR_VERSION = 15, 8


def write_policy(file: Path, skill: int, weights: PolicyWeights, commands: Sequence[str]) -> None:
    # The scale goes into the first layer, and so the limits and the mean are in the inputs' own units.
    (first, bias), reach = weights.layers[0], OBSERVATION_CLIP / weights.scale
    layers = [(first * weights.scale, bias - first @ (weights.scale * weights.mean)), *weights.layers[1:]]
    limits = np.array([weights.mean - reach, weights.mean + reach], np.float32).tolist()
    constants: dict[str, Floats] = {}
    nodes = []
    for at, (weight, bias) in enumerate(layers):
        constants |= {f"weight{at}": weight, f"bias{at}": bias}
        total = OUTPUT if at == len(layers) - 1 else f"total{at}"
        nodes.append(
            helper.make_node("Gemm", [f"x{at}" if at else INPUT, f"weight{at}", f"bias{at}"], [total], transB=1)
        )
        if total != OUTPUT:
            nodes.append(helper.make_node("Sigmoid", [total], [f"gate{at}"]))
            nodes.append(helper.make_node("Mul", [total, f"gate{at}"], [f"x{at + 1}"]))
    graph = helper.make_graph(
        nodes,
        "policy",
        [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, ["bodies", first.shape[1]])],
        [helper.make_tensor_value_info(OUTPUT, TensorProto.FLOAT, ["bodies", len(layers[-1][1])])],
        [numpy_helper.from_array(value.astype(np.float32), name) for name, value in constants.items()],
    )
    opsets = [helper.make_opsetid("", OPSET)]
    model = helper.make_model(graph, producer_name="lodur", opset_imports=opsets, ir_version=IR_VERSION)
    facts = {"lodur.limits": json.dumps(limits), "lodur.commands": json.dumps(list(commands))}
    helper.set_model_props(model, description_of(skill) | facts)
    with atomic_save(str(file), overwrite_part=True) as saved:
        saved.write(model.SerializeToString())


def read_policy(file: Path, skill: int) -> tuple[PolicyWeights, list[str], list[str]]:
    """The inverse of `write_policy`: the weights, the names of their inputs, and the commands that made them."""
    least, most = Policy(file, skill, 0).inputs[1:]  # which refuses a file that does not fit
    model = onnx.load(file)
    facts = {entry.key: entry.value for entry in model.metadata_props}
    constants = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    mean, scale = (least + most) / 2, 2 * OBSERVATION_CLIP / (most - least)
    try:
        (first, bias), *rest = ((constants[f"weight{at}"], constants[f"bias{at}"]) for at in range(len(constants) // 2))
        commands = list(json.loads(facts["lodur.commands"]))
    except (KeyError, ValueError):
        raise ValueError(f"The policy {file} cannot be trained further: `lodur train` did not write it.") from None
    weights = PolicyWeights(mean, scale, [(first / scale, bias + first @ mean), *rest])
    return weights, observations_in(facts, skill), commands
