"""A sweep's finished runs, kept in SQLite: a kill cannot tear a record, and its lock keeps a second sweep out."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import msgspec

from lodur_harness.sweep.grid import Grid, Trial
from lodur_harness.sweep.trial import Outcome, fingerprint

NAME = "journal.sqlite"
VERSION = 1
APPLICATION_ID = int.from_bytes(b"LdSw")


class Journal:
    def __init__(self, folder: Path, grid: Grid, outputs: Sequence[Path] = ()) -> None:
        """Refuses a folder in which `outputs` would replace anything that this grid does not cover."""
        self._folder, self._grid = folder, grid
        self._code = fingerprint(grid.host)
        self.outcomes: dict[Trial, Outcome] = {}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not (folder / NAME).exists() and (theirs := [path.name for path in outputs if path.exists()]):
                raise self._refusal(f"it holds a {theirs[0]} but no journal")
            self._database = sqlite3.connect(folder / NAME, timeout=0, isolation_level=None)
        except FileExistsError:
            raise self._refusal("it is not a folder") from None
        except (OSError, sqlite3.Error) as error:
            raise self._refusal(str(getattr(error, "strerror", error)).lower()) from None
        try:
            self._read()
        except BaseException:
            self._database.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def unfinished(self) -> list[Trial]:
        """The runs still to play. Failed ones are among them, since the fault may have been the machine's."""
        return [trial for trial in self._grid.trials() if trial not in self.outcomes or self.outcomes[trial].error]

    def record(self, trial: Trial, outcome: Outcome) -> None:
        row = [msgspec.json.encode(each).decode() for each in (trial, outcome)]
        try:
            self._database.execute("INSERT OR REPLACE INTO runs VALUES (?, ?)", row)
        except sqlite3.Error as error:
            raise OSError(f"Cannot write {str(self._folder / NAME)!r}: {error}.") from error
        self.outcomes[trial] = outcome

    def _read(self) -> None:
        execute = self._database.execute
        try:
            execute("PRAGMA locking_mode = EXCLUSIVE")
            execute("BEGIN EXCLUSIVE")
            if not execute("SELECT 1 FROM sqlite_master").fetchone():
                execute(f"PRAGMA application_id = {APPLICATION_ID}")
                execute(f"PRAGMA user_version = {VERSION}")
                execute("CREATE TABLE code (fingerprint TEXT NOT NULL)")
                execute("CREATE TABLE runs (trial TEXT PRIMARY KEY, outcome TEXT NOT NULL)")
            if execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
                raise self._refusal(f"its {NAME} is not a sweep's")
            if (version := execute("PRAGMA user_version").fetchone()[0]) != VERSION:
                raise self._refusal(f"its journal is of version {version}, and this Lodur reads version {VERSION}")
            if not execute("SELECT 1 FROM runs").fetchone():
                execute("DELETE FROM code")
                execute("INSERT INTO code VALUES (?)", [self._code])
            self._load_runs()
            execute("COMMIT")
        except (sqlite3.Error, msgspec.DecodeError, TypeError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise self._refusal("another sweep is running there") from None
            raise self._refusal(f"its journal is damaged or read-only ({error})") from None

    def _load_runs(self) -> None:
        wanted = set(self._grid.trials())
        same_code = self._database.execute("SELECT fingerprint FROM code").fetchone() == (self._code,)
        for key, outcome in self._database.execute("SELECT trial, outcome FROM runs"):
            trial = msgspec.json.decode(key, type=Trial)
            if trial.scenario != self._grid.scenario:
                raise self._refusal(f"it holds a sweep of {trial.scenario!r}")
            if trial.host != self._grid.host:
                raise self._refusal(f"its runs were played with --host {trial.host}")
            if not same_code:
                raise self._refusal("its runs were played by a different Lodur or MuJoCo")
            if trial not in wanted:
                raise self._refusal(f"it holds a run that this sweep leaves out ({self._grid.describe(trial)})")
            self.outcomes[trial] = msgspec.json.decode(outcome, type=Outcome)

    def _refusal(self, problem: str) -> ValueError:
        return ValueError(f"Cannot sweep into {str(self._folder)!r}: {problem}. Choose another folder with --out.")
