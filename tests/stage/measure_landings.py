"""Prints how much the harm of a landing varies, for docs/explanation/falling.md."""

from stage.test_high_speeds import harm_of

for posture in ("supine", "prone", "stand"):
    for metres in (1.5, 2.2, 3, 5, 7, 10, 14, 20, 30, 45):
        ranges = []
        for fps in (30, 60, 144):
            harms = [harm_of(metres * (1 + 0.004 * step), posture, fps) for step in range(6)]
            ranges.append(f"{fps}: {min(harms):.2f} to {max(harms):.2f} ({1 - min(harms) / (max(harms) or 1):4.0%})")
        print(f"{posture:6} {metres:4} m", *ranges, sep="   ")
