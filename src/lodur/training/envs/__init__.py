"""The training environments: each skill's task, with its commands, resets and reward, and the rollout loop."""
