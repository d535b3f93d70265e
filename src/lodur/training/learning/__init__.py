"""The learner: PPO, its networks and optimiser, checkpoints and export. Only this package needs PyTorch."""
