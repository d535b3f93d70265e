"""The compiled functions through which Python and C change characters between ticks."""
