"""The base class of scenarios with physics, which play in a bare level or in the user's own."""

import warnings
from typing import Any, ClassVar

import mujoco
import numpy as np

import lodur
from lodur.mujoco import TIMESTEP_S, Stage, load_level
from lodur_harness.scenarios.base.run import Run
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.site import Site, find_site
from lodur_harness.scenarios.hosts import Host, host_named

BARE_LEVEL = f"""<mujoco><option timestep="{TIMESTEP_S}"/>
<asset><texture name="tiles" type="2d" builtin="checker" width="64" height="64" rgb1=".62 .63 .6" rgb2=".7 .71 .68"/>
<material name="tiles" texture="tiles" texrepeat="1 1" texuniform="true"/></asset>
<worldbody><geom name="floor" type="plane" size="0 0 .1" material="tiles" friction="0.8"/></worldbody></mujoco>"""
PROP_PREFIX = "prop/"
BLAST_VELOCITY = np.array([-2.0, 1.0, 0.8])
CAMERA_LAG_S = 0.4
SOLID = 0x7FFFFFFF  # every collision bit, so that a geom meets whatever a level holds
WOOD = ".55 .4 .27 1"
STEEL = ".45 .47 .5 1"
GLOW = ".95 .25 .08 1"


class StagedRun(Run):
    """Points are relative to the site, the patch of ground that the scenario has been put on."""

    physical = True
    puppet_count: ClassVar[int] = 1
    extent: tuple[float, float, float, float] = (-1.0, -1.0, 1.0, 1.0)  # least x and y, then most
    host: Host
    stage: Stage
    _followed: tuple[np.ndarray, float] | None = None

    def build(self, props: str = "") -> None:
        """Make the stage, with these MJCF bodies and geoms added at the site."""
        spec = load_level(self.level) if self.level else mujoco.MjSpec.from_string(BARE_LEVEL)
        self.site = find_site(spec, self.extent) if self.level else Site()
        # A separate model keeps the level's defaults off the props.
        scenery = mujoco.MjSpec.from_string(
            f'<mujoco><default><geom contype="{SOLID}" conaffinity="{SOLID}"/></default>'
            f"<worldbody>{props}</worldbody></mujoco>"
        )
        spec.compiler.discardvisual = spec.compiler.fusestatic = False
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # MuJoCo warns that the level's options override the props'
            spec.attach(
                scenery,
                prefix=PROP_PREFIX,
                frame=spec.worldbody.add_frame(pos=self.site.origin, quat=self.site.quaternion),
            )
            self.extend_model(spec)
            self.host = host_named(self.host_name)(spec, self.seed, self.puppet_count, self.policies)
        self.stage = self.host.stage
        self.crowd = self.host.crowd

    def extend_model(self, spec: mujoco.MjSpec) -> None:
        """A hook for adding to the model before it is compiled. The sandbox reserves its pools here."""

    def prop(self, name: str) -> str:
        return PROP_PREFIX + name

    def point(self, x: float, y: float, z: float) -> tuple[float, float, float]:
        x, y, z = self.site.to_world((x, y, z)).tolist()
        return x, y, z

    def spawn(self, name: str, x: float = 0.0, y: float = 0.0, **options: Any) -> lodur.Character:
        return self.host.spawn(name, at=self.point(x, y, 0.0), **options)

    def blast_off(self, character: lodur.Character, limb: str) -> None:
        """Sever a limb, and throw the loose piece back and outward as a blast would. The body gets no push."""
        character.sever(limb, source="blast")
        self.host.tick(0.0)
        top = next(iter(self.stage.loose_limbs()[-1].values()))
        root = self.stage.data.joint(self.stage.model.body_jntadr[top.id])
        root.qvel[:3] += BLAST_VELOCITY * (1, 1 if limb.endswith("_l") else -1, 1)

    def geom_of(self, character: lodur.Character, region: str) -> int:
        return int(self.stage.model.body_geomadr[self.host.body(character, region).id])

    def centre(self, character: lodur.Character, region: str) -> np.ndarray:
        """Returns the centre of a region, relative to the site."""
        return self.site.from_world(self.stage.data.geom_xpos[self.geom_of(character, region)])

    def gap(self, character: lodur.Character, region: str, prop: str) -> float:
        """Returns the distance in metres between the surfaces of a region and a prop."""
        return self.host.gap(self.geom_of(character, region), self.stage.model.geom(self.prop(prop)).id)

    def view(self, x: float, y: float, z: float, distance: float, azimuth: float, elevation: float = -10.0) -> Shot:
        return Shot(look_at=self.point(x, y, z), distance=distance, azimuth=azimuth, elevation=elevation)

    def follow(self, character: lodur.Character, distance: float, azimuth: float, lag_s: float = CAMERA_LAG_S) -> Shot:
        """Returns a shot that eases after a character, and looks down more steeply as the character gets lower."""
        middle = self.centre(character, "abdomen")
        before, seen_at = self._followed or (middle, self.time)
        x, y, z = point = middle + (before - middle) * np.exp(-abs(self.time - seen_at) / lag_s)
        self._followed = point, self.time
        return self.view(x, y, 0.15 + 0.75 * z, distance, azimuth, elevation=-26 + 14 * min(z, 1.0))

    def advance(self) -> None:
        self.host.step(self.host.tick(self.frame_s))
