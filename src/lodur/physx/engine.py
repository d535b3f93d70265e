"""PhysX, through SAPIEN's binding."""

import warnings

try:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that there is no Vulkan, which only its renderer needs
        import sapien
        from sapien import Entity, Pose, physx
except ImportError as error:
    if isinstance(error, ModuleNotFoundError):
        advice = 'Install the extra with `pip install ".[physx]"` in Lodur\'s folder.'
    else:
        advice = "On Linux it links to libX11, even with no display: Debian's package is libx11-6."
    raise ImportError(f"The PhysX host needs SAPIEN, which cannot be imported ({error}). {advice}") from None

__all__ = ["Entity", "Pose", "physx", "sapien"]
