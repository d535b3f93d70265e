"""Heat that needs no contact."""

from lodur.core.maths.vectors import TINY, ZERO, add, add_scaled, length, load, scale, subtract
from lodur.core.model.anatomy import PELVIS, REGION_COUNT
from lodur.core.perception.heat import STEFAN_BOLTZMANN_KW, ZERO_CELSIUS_K
from lodur.host.sensing.geometry import PUPPET_RADIUS_M, glowing_radius, rod_of, toward_geom
from lodur.host.sensing.rows import Rows, add_heat
from lodur.host.sensing.views import DataView, Geoms, ModelView
from lodur.jit import entry, kernel
from lodur.jit.signatures import Ints1

LEAST_RADIANT_KW_M2 = 0.03


@entry
def read_glow(model: ModelView, data: DataView, rows: Rows, geoms: Geoms, heated: Ints1, worn: Ints1) -> None:
    """Radiant heat, and the heat inside a geom that is not solid, such as a flame or an oven's air."""
    for index in range(len(heated)):
        geom = heated[index]
        me, kind, size, bounds = geoms[geom], model.geom_type[geom], model.geom_size[geom], model.geom_aabb[geom]
        position, matrix = data.geom_xpos[geom], data.geom_xmat[geom]
        is_solid = model.geom_contype[geom] or model.geom_conaffinity[geom]
        disc = glowing_radius(kind, size, bounds) ** 2
        least_view = LEAST_RADIANT_KW_M2 / (STEFAN_BOLTZMANN_KW * (me.celsius + ZERO_CELSIUS_K) ** 4 + TINY)
        for row in range(len(worn)):
            own = model.puppet_geoms[worn[row]]
            pelvis = load(data.geom_xpos[own[PELVIS]])
            nearest_m = length(toward_geom(pelvis, kind, size, bounds, position, matrix)) - PUPPET_RADIUS_M
            if nearest_m > 0.0 and _view(disc, nearest_m) < least_view:
                continue
            for region in range(REGION_COUNT):
                part = own[region]
                a, b, radius = rod_of(model, data, part)
                toward = toward_geom(scale(add(a, b), 0.5), kind, size, bounds, position, matrix)
                for end in (add_scaled(a, subtract(b, a), 0.2), add_scaled(a, subtract(b, a), 0.8)):
                    from_end = toward_geom(end, kind, size, bounds, position, matrix)
                    toward = from_end if length(from_end) < length(toward) else toward
                view = _view(disc, max(length(toward) - radius, 0.0))
                if not is_solid and length(toward) < TINY:
                    add_heat(rows, worn[row], region, me.source, me.celsius, 1.0, ZERO)
                elif is_solid and length(toward) < radius:
                    # A sleeping body has no contacts, and still burns on what it lies on.
                    add_heat(rows, worn[row], region, me.source, me.celsius, 1.0, toward)
                elif view >= least_view:
                    add_heat(rows, worn[row], region, me.source, me.celsius, view, toward)


@kernel
def _view(disc: float, gap_m: float) -> float:
    # At most a half: the far side of a limb faces away.
    return 0.5 * disc / (disc + gap_m * gap_m + TINY)
