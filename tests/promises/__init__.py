"""What was released keeps working: programs that were written for it, and files that it wrote.

Nothing in `c955800/` is ever written again. If a test here fails, mend the product.
"""

import re
from pathlib import Path

RELEASED = Path(__file__).with_name("c955800")


def manual_code(page, language):
    text = (RELEASED / "manual" / f"{page}.txt").read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
