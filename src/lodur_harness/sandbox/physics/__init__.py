"""The sandbox's MuJoCo world: a stage, with pools of objects, pins and ropes that need no recompile."""
