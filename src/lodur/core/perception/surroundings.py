"""What the host reports of a character's surroundings. It writes these fields between ticks, or never."""

from lodur.core.model.surroundings import BEARING_COUNT, MOST_NEIGHBOURS, MOST_WAYPOINTS

STATE = [
    ("has_surroundings", "i8"),  # the next three are current
    ("free_m", "f8", (BEARING_COUNT,)),  # to a wall or a drop
    ("drop_mask", "i8"),  # of the bearings on which it is a drop
    ("cool_m", "f8", (BEARING_COUNT,)),  # to heat that would hurt
    ("swept_bearing", "i8"),  # the last that the host measured in turn
    ("neighbour_count", "i8"),
    ("neighbours", "f8", (MOST_NEIGHBOURS, 7)),  # x and y, their rates, a radius, and the way that it is bound
    ("witnessed", "f8"),  # 0..1, the worst distress that it sees or hears in another
    ("witnessed_world", "f8", (3,)),
    ("has_planner", "i8"),  # the host answers its requests for a route
    ("route_request_serial", "i8"),  # the request that the route answers
    ("route_objective_serial", "i8"),  # the objective for which the game gave the route, or 0
    ("route_serial", "i8"),  # counts the routes
    ("route_status", "i8"),
    ("route_digest", "f8"),  # of the level as it was when the route was planned
    ("route_danger", "f8"),  # 0..1, of the worst heat that it crosses
    ("safe_waypoint", "i8"),  # the last before that heat
    ("waypoint_count", "i8"),
    ("waypoints", "f8", (MOST_WAYPOINTS, 3)),  # on the ground
]
