import mujoco
import numpy as np
from hosts.adapter import Part, World
from playing import stage_with


def _xml(thing):
    size, at = (" ".join(map(str, np.atleast_1d(each))) for each in (thing.size, thing.at))
    geom = f'<geom name="{thing.name}" type="{"box" if np.ndim(thing.size) else "sphere"}" size="{size}"'
    geom += "" if thing.is_solid else ' contype="0" conaffinity="0"'
    if thing.kilograms:
        return f'<body name="{thing.name}" pos="{at}"><freejoint/>{geom} mass="{thing.kilograms}"/></body>'
    if thing.is_carried:
        return f'<body name="{thing.name}" pos="{at}" mocap="true">{geom}/></body>'
    return f'{geom} pos="{at}"/>'


class MujocoWorld(World):
    name, is_quick, rewinds_exactly, rounding = "mujoco", True, True, 1e-9

    def build(self, things, gravity, capacity, body, simulated):
        self._seen = None
        return stage_with("".join(map(_xml, things)), f'<option gravity="0 0 {-gravity}"/>', capacity, body, simulated)

    def step(self, pushes=()):
        for body, force, torque in pushes:
            body.xfrc_applied[:] = *force, *torque
        mujoco.mj_step(self.stage.model, self.stage.data, self.stage.substeps)
        for body, _, _ in pushes:
            body.xfrc_applied[:] = 0

    def look(self, body):
        model, data, twist = self.stage.model, self._posed(), np.empty(6)
        mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_BODY, body.id, twist, False)
        now, weights = data.body(body.id), (model.body_mass[body.id], model.body_inertia[body.id].copy())
        return Part(now.xpos.copy(), now.xmat.reshape(3, 3).copy(), now.xipos.copy(), twist[3:], twist[:3], *weights)

    def thing(self, name):
        return self.stage.data.body(name)

    def throw(self, body, velocity, angular=(0, 0, 0), at=None):
        joint = self.stage.data.joint(self.stage.model.body_jntadr[body.id])
        joint.qvel[:] = *velocity, *(angular @ self.look(body).axes)
        if at is not None:
            joint.qpos[:3] = at

    def carry(self, name, to):
        self.stage.data.mocap_pos[self.stage.model.body(name).mocapid[0]] = to

    def _posed(self):
        """After a step, the stage's own poses lag its joints, and updating them would change the run."""
        model, data = self.stage.model, self.stage.data
        if self._seen != (state := data.qpos.tobytes() + data.qvel.tobytes()):
            if self._seen is None or len(self._seen) != len(state):
                self._copy = mujoco.MjData(model)
            self._seen, self._copy.qpos, self._copy.qvel = state, data.qpos, data.qvel
            for update in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
                update(model, self._copy)
        return self._copy
