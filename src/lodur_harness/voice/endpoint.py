"""The address and API key of a language model."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

HIDDEN = "[key]"
MIN_SECRET_LENGTH = 8
MAX_THINKING_TOKENS = 32_000
UNNAMED = "language model"
_PATH = "/chat/completions"


@dataclass(frozen=True)
class Endpoint:
    """An OpenAI-compatible server. No error repeats the address or the key, since either may hold a secret."""

    url: str = field(repr=False)
    model: str | None = None  # a server with one model needs no name
    key: str | None = field(default=None, repr=False)
    patience_s: float = 30.0  # the time-out, from the last new text
    thinking_tokens: int = 3600  # for one reply. With its speech, that is as many as a brain can owe

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound or not re.fullmatch(r"[!-~]+", self.url):
            raise ValueError("The chat address must look like http://localhost:8080/v1.")
        if parts.username is not None or parts.query or parts.fragment:
            raise ValueError("The chat address takes no password and no query. Put a key in $LODUR_CHAT_KEY.")
        if self.key is not None and not re.fullmatch(r"[!-~]+", self.key):
            raise ValueError("The chat key must be printable ASCII, with no spaces.")
        if not 0 < self.patience_s <= 600:
            raise ValueError("The chat time-out must be above 0 and at most 600 seconds.")
        if not 0 <= self.thinking_tokens <= MAX_THINKING_TOKENS:
            raise ValueError(f"The chat model's thinking must get from 0 to {MAX_THINKING_TOKENS:,} tokens.")

    @property
    def label(self) -> str:
        return self.censor(self.model or UNNAMED)

    @property
    def completions_url(self) -> str:
        base = self.url.rstrip("/").removesuffix(_PATH)
        return base + ("" if urlsplit(base).path else "/v1") + _PATH

    @property
    def is_local(self) -> bool:
        """Whether the server is on this machine, where a proxy from the environment could not reach it."""
        return bool(re.fullmatch(r"localhost|::1|127(\.\d+){3}", urlsplit(self.url).hostname or ""))

    def censor(self, text: str, is_whole: bool = True) -> str:
        """Hides the key in `text`. Text that is still arriving also loses an ending that could start the key."""
        if not self.key:
            return text
        # Local servers take any key, and one such as "x" must not eat into words.
        edge = r"(?<!\w){}(?!\w)" if len(self.key) < MIN_SECRET_LENGTH else "{}"
        text = re.sub(edge.format(re.escape(self.key)), HIDDEN, text)
        starts = () if is_whole else (self.key[:length] for length in range(len(self.key) - 1, 0, -1))
        return text.removesuffix(next((start for start in starts if text.endswith(start)), ""))
