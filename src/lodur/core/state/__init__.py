"""The flat records that hold a crowd, and the values that their fields may take."""
