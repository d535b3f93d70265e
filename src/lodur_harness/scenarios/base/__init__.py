"""What scenarios are built from: the base classes, their settings, the camera, and shared measurements."""
