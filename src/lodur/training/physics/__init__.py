"""The physics that a policy practises in: many lone puppets, in MuJoCo or in a quicker imitation of it."""
