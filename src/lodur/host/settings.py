"""The numbers that every host sets its physics by. The export writes them into the Unity package too."""

TIMESTEP_S = 1 / 180  # the coarsest at which a solver with implicit drives loses no behaviour
FRICTION = 0.8  # of a puppet's skin
FASTEST_PUPPET = 1e4  # m/s or rad/s; a puppet that is any faster has blown up
ALLOWED_OVERLAP_M = 0.002  # of a new puppet with what is already there
LARGEST_CAPACITY = 1024
DEFAULT_CAPACITY = 256
MOST_CHARACTERS = 20_000  # on a stage where only some are simulated

# For PhysX, whether through SAPIEN or Unity.
HINGE_SHARE = 1e-3  # of its segment's mass and inertia, for a link that only carries a hinge
PARTING_SPEED = 2.0  # m/s, of shapes that overlap; with no limit, a healed limb in the floor throws its body
SLEEP_ENERGY = 0.005  # J/kg
# For a segment of one, two or three links: each link's share. The last link carries the shape.
LINK_SHARES = tuple((*[HINGE_SHARE] * light, 1 - HINGE_SHARE * light) for light in range(3))
