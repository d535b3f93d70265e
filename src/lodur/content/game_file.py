"""The file of a saved game. Any other documents in it, such as the game's own, are kept."""

from pathlib import Path

from lodur.content.documents import checked
from lodur.content.envelopes import from_envelope, record_address, to_envelope
from lodur.content.saved_game import GameDocument
from lodur.content.store_file import DamagedStoreError, StoreFile

NAME = "stage"
_ADDRESS = record_address(GameDocument.KIND, NAME)


def write_game(path: Path, game: GameDocument) -> None:
    envelope = to_envelope(checked(game))
    try:
        StoreFile(path).rewrite(lambda envelopes: envelopes.update({_ADDRESS: envelope}))
    except DamagedStoreError:
        raise ValueError(f"{path} is damaged, or is not a saved game, so it is not replaced. Move it away.") from None


def read_game(path: Path) -> GameDocument:
    if not path.exists():
        raise ValueError(f"There is no saved game at {path}.")
    file = StoreFile(path)
    try:
        envelope = file.read().get(_ADDRESS)
    except DamagedStoreError:
        advice = f" The save before it is in {file.backup.name}." if file.backup.exists() else ""
        raise ValueError(f"{path} is damaged, or is not a saved game.{advice}") from None
    if envelope is None:
        raise ValueError(f"{path} holds no saved game.")
    game = from_envelope(envelope, GameDocument.KIND, NAME)
    assert isinstance(game, GameDocument)
    return game
