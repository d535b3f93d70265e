"""The terms in which a host reports what lies round a character, and the way to where it is going."""

from math import tau

import numpy as np

# Free room is reported along bearings that are fixed in the world, anticlockwise from +x.
BEARING_COUNT = 16
BEARING_RAD = tau / BEARING_COUNT
BEARINGS = np.array([(np.cos(index * BEARING_RAD), np.sin(index * BEARING_RAD), 0.0) for index in range(BEARING_COUNT)])
FARTHEST_FREE_M = 2.2  # for the reference body; a bearing that is clear reads as this

MOST_NEIGHBOURS = 6
NEIGHBOUR_WITHIN_M = 4.0
BODY_RADIUS_M = 0.27  # of the reference body on its feet

NO_DESTINATION, TO_POINT, AWAY_FROM_POINT = range(3)
ON_FOOT, HOPPING, CRAWLING = range(3)
FLIGHT_M = 15.0  # how far from a threat a flight goes

MOST_WAYPOINTS = 32  # the first is where the route began
# With NO_ROUTE the host could not plan, and OPEN is a straight line with nothing near it. PARTIAL ends at the host's
# horizon. NO_WAY ends as near as the character can get.
NO_ROUTE, OPEN, FOUND, PARTIAL, NO_WAY = range(5)
