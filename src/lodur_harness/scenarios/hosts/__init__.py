"""The physics engines that a scenario can be played on."""

from lodur_harness.scenarios.hosts.on_mujoco import Host

__all__ = ["DEFAULT_HOST", "HOSTS", "Host", "host_named"]

DEFAULT_HOST = "mujoco"
HOSTS = (DEFAULT_HOST, "physx")


def host_named(name: str) -> type[Host]:
    if name not in HOSTS:
        raise ValueError(f"Unknown host {name!r}. Choose from: {', '.join(HOSTS)}.")
    if name == DEFAULT_HOST:
        return Host
    try:
        import lodur.physx  # noqa: F401 (first, since it imports SAPIEN quietly, or says why it cannot)
        from lodur_harness.scenarios.hosts.on_physx import PhysxHost
    except ImportError as error:
        raise ValueError(str(error)) from None
    return PhysxHost
