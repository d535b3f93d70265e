"""What never changes in a run: anatomy, the clock, and the tables of behaviours, stimuli, objectives and events."""
