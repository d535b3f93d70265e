"""Imports SAPIEN, the binding to PhysX, quietly or with a clear error."""

import platform
import warnings

from lodur._extras import needs_extra

try:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that there is no Vulkan, which only its renderer needs
        import sapien
        from sapien import Entity, Pose, physx
except ModuleNotFoundError:
    if (platform.system(), platform.machine()) == ("Linux", "aarch64"):
        raise ImportError("The PhysX host needs SAPIEN, which has no wheel for ARM Linux.") from None
    raise ImportError(needs_extra("The PhysX host", "physx")) from None
except ImportError as error:
    advice = "On Linux it links to libX11, even with no display: Debian's package is libx11-6."
    raise ImportError(f"The PhysX host needs SAPIEN, which cannot be imported ({error}). {advice}") from None

__all__ = ["Entity", "Pose", "physx", "sapien"]
