"""Scenarios in which a puppet falls or gets up."""
