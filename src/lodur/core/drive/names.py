"""The drive's own indices: organs, kinds of wound, and the places that bleed."""

import numpy as np

from lodur.core.model.anatomy import LIMB_ROOT, LIMBS, NOWHERE, PARENT, PART_OF, REGION_COUNT

ORGANS = ("brain", "heart", "lung", "stomach", "muscle")
BRAIN, HEART, LUNG, STOMACH, MUSCLE = range(len(ORGANS))
ORGAN_COUNT = len(ORGANS)
BASELINE = 0.5  # of an organ's oxygen and glucose
REST_ACTIVITY = 0.25
TRACK_SLOTS = 8

STAGES = ("terminal", "consume", "stomach", "lung", "heart", "deficit", "rate")
RATE_TERMS = ("base", "oxygen", "glucose", "muscle", "brain", "blood_loss", "arousal")

OXYGEN, GLUCOSE = range(2)
INTAKE, BURN, SPILL, INJECTION, THOUGHT = range(5)  # lines of the ledger; thought is a part of burn

WOUND_KINDS = ("bruise", "cut", "burn", "stump")
BRUISE, CUT, BURNT, STUMP = range(len(WOUND_KINDS))
WOUND_KIND_COUNT = len(WOUND_KINDS)

# A site is a place that bleeds: each region, and then the stump of each limb.
LIMB_COUNT = len(LIMBS)
SITE_COUNT = REGION_COUNT + LIMB_COUNT
SITE_REGION = np.array([*range(REGION_COUNT), *PARENT[LIMB_ROOT]])
SITE_LIMB = np.array([*(part if part < LIMB_COUNT else NOWHERE for part in PART_OF), *range(LIMB_COUNT)])
MOST_BLEEDS = 32
