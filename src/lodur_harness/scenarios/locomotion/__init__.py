"""Scenarios in which a puppet keeps its balance, walks, limps, hops or follows a clip."""
