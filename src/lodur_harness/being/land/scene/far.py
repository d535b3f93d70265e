"""The far landscape on a late afternoon: sky, clouds, mountains, and hills that pale with distance."""

import numpy as np

from lodur_harness.being.land.scene.canvas import COLUMNS, DITHER, Canvas, Field, X, Y, around, inks, noise, shade, wave

SKY = inks("4f86c6 5891cd 639dd3 70aad8 80b7dc 93c3de a8cede bed8db d4e0d5 e8e5cd f7e6c2 fde2b4")
SUN = inks("fff3cf fffbe9")
CLOUD = inks("a9bcdc c3c9e2 e2d9e4 f9ebe2 fff9ee")
ROCK = inks("7f8fbd 8b9bc5 a5abcd bcb9d2")
SNOW = inks("b4c0e2 c3cce8 f6e9e6 fff7ec")
HAZE = inks("a7b7d3 b9c6d6")
SUN_X, SUN_Y = 838, 132
# x, base y, half width, height
CLOUDS = [(610, 112, 105, 58), (965, 186, 100, 44), (60, 72, 95, 40), (735, 196, 62, 20), (905, 50, 52, 17)]
# x, y of each summit, from the back
PEAKS = [(30, 205), (470, 196), (905, 226), (735, 214), (150, 232), (590, 158), (1010, 244), (360, 236), (810, 256)]
BIRDS = ["00...00 ..0.0.. ...0...", ".00.00. 0..0..0", "0...0 .0.0. ..0.."]


def draw_far() -> Canvas:
    canvas = Canvas()
    from_sun = np.hypot(X - SUN_X, Y - SUN_Y)
    canvas.pixels[:] = shade(SKY, Y / 310 + 0.62 * np.exp(-from_sun / 85) + DITHER * 0.04)
    canvas.paint(from_sun < 25.5, SUN[0])
    canvas.paint(from_sun < 21.5, SUN[1])
    for seed, cloud in enumerate(CLOUDS):
        _cloud(canvas, seed, *cloud)
    horizon = 262 - 26 * (1 - 2 * abs(wave(31, 105))) / 2 + 5 * wave(32, 23) + wave(33, 6)
    canvas.paint(horizon <= Y, shade(inks("cfcbd9 c5c7d8 b9c6d6"), (Y - 240) / 55 + 0.2 * DITHER))
    for seed, peak in enumerate(PEAKS):
        _mountain(canvas, seed, *peak)
    _hills(canvas, 1, 304 + 16 * wave(3, 150), inks("7fa5b8 8fb3bc a2c1c0"), inks("769db3 7fa5b8"), 9)
    _hills(canvas, 2, 330 + 17 * wave(14, 170), inks("6a9f9a 7bae9c 90bd9f"), inks("558a90 659a96"), 16)
    _hills(canvas, 3, 358 + 13 * wave(25, 190), inks("6faa78 86ba7a 9fc97f"), inks("3f7876 528d79"), 27)
    meadow = 378 + 6 * wave(9, 160)
    light = 0.85 - (Y - meadow) / 42 + 0.22 * noise(5, 46, 2.5)
    canvas.paint(meadow <= Y, shade(inks("5c9c5c 70ae60 8cbf68 abcf74"), light))
    for index, (x, y) in enumerate([(722, 76), (741, 66), (752, 84), (769, 73)]):
        canvas.stamp(x, y, BIRDS[index % 3], inks("44618f"))
    return canvas


def _cloud(canvas: Canvas, seed: int, x: int, base: int, half: int, height: int) -> None:
    """Draws a cloud as overlapping puffs, highest first, each lit on the side that faces the sun."""
    random = np.random.default_rng(seed + 40)
    window = around(x, base - height / 2, half * 1.5, height)
    xs, ys = X[window], Y[window]
    floor = base + 2 * noise(seed, 30, x=xs, y=0 * ys)
    side = np.sign(SUN_X - x)
    canvas.paint((ys < floor) & (ys > base - height * 0.45 * (1 - abs(xs - x) / half)), CLOUD[2], window=window)
    puffs = []
    for across in np.linspace(-1, 1, half // 2):
        room = height * (1 - across**2) ** 1.3 * (0.72 + 0.28 * np.sin(across * 6.5 + seed + 2.6)) + 5
        radius = max(random.uniform(0.2, 0.36) * room, 4.5)
        puffs.append((base - random.uniform(0.1, 1) * (room - radius), x + across * half, radius))
    for y, at, radius in sorted(puffs):
        u, v = (xs - at) / (radius * 1.35), (ys - y) / radius
        light = 0.42 + 0.62 * (base - ys) / (height + 6) + 0.36 * (0.85 - np.hypot(u - 0.35 * side, v + 0.5))
        canvas.paint((u * u + v * v < 1) & (ys < floor), shade(CLOUD, light), window=window)
    for _ in range(5):
        at = x + random.uniform(-0.8, 0.8) * half
        y = base + random.uniform(-3, 5)
        streak = ((xs - at) / (half * random.uniform(0.3, 0.6))) ** 2 + ((ys - y) / 1.8) ** 2 < 1
        canvas.paint(streak, CLOUD[2 if y < base + 1 else 1], window=window)


def _mountain(canvas: Canvas, seed: int, x: int, summit: int) -> None:
    window = around(x, 270, 260, 115)
    xs, ys = X[window], Y[window]
    away = abs(COLUMNS - x)
    rough = 11 * wave(seed, 44) + 4 * wave(seed + 20, 15) + 1.2 * wave(seed + 40, 5)
    skyline = (summit + 1.55 * away**0.87 + rough * np.minimum(away / 35, 1))[window[1]]
    down = np.maximum(ys - summit, 0)
    spine = x + np.minimum(down / 30, 1) * (15 * noise(seed, 1, 22, 0 * xs, ys) + 4 * noise(seed, 1, 6, 0 * xs, ys))
    # Gullies fan out from the summit, so the noise is stretched along rays from it.
    ray = (xs - x) / (down + 22) * 60 + 3.5 * noise(seed + 7, 9, x=xs, y=ys)
    gully = noise(seed + 3, 13, 42, ray, ys) + 0.45 * noise(seed + 4, 5, 16, ray, ys)
    light = np.where(xs > spine, 0.76 + 0.36 * gully, 0.25 + 0.24 * gully)
    snowy = ys < 214 + (summit - 158) * 0.3 + 15 * noise(seed + 5, 7, 50, ray, ys) - 8 * gully
    canvas.paint(ys >= skyline, np.where(snowy[..., None], shade(SNOW, light), shade(ROCK, light)), window=window)
    mist = (ys - 280) / 16 + 0.5 * DITHER[window] + 0.6 * noise(1, 70, 4, xs, ys)
    canvas.paint((ys >= skyline) & (mist > 0), shade(HAZE, mist / 2.4), window=window)


def _hills(canvas: Canvas, seed: int, crest: Field, grass: Field, firs: Field, fir_height: int) -> None:
    light = (Y - crest) / 34 + 0.3 * noise(seed, 60, 4) + DITHER * 0.14
    canvas.paint(crest <= Y, shade(grass, light))
    random = np.random.default_rng(seed)
    woods = wave(seed + 50, 75)
    spots = random.integers(len(COLUMNS), size=5200 // fir_height)
    for sink, x in sorted(zip(random.uniform(1, 9, len(spots)), spots, strict=True)):
        if woods[x] < random.uniform(-0.25, 0.3):
            continue
        height = int(fir_height * random.uniform(0.6, 1.0) * (1 + 0.3 * woods[x]))
        top = int(crest[x] + sink) - height
        window = around(x, top + height / 2, height / 2, height / 2)
        across, down = X[window] - x, Y[window] - top
        half = 0.2 * down + (down % 4) * fir_height / 42
        body = (down >= 0) & (down < height) & (abs(across) <= half)
        canvas.paint(body, shade(firs, (across > half * 0.2) & (down % 4 > 0)), window=window)
