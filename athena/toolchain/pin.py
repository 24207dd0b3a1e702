"""A pinned download, installed as one folder of the user's cache."""

import shutil
import threading
from abc import ABC, abstractmethod
from pathlib import Path

from athena import locations
from athena.model.digest import short_id
from athena.model.errors import ToolUnavailable
from athena.toolchain.locks import locked


class Pin(ABC):
    name: str

    @property
    @abstractmethod
    def version(self) -> str: ...

    @property
    @abstractmethod
    def identity(self) -> object:
        """All that decides what the folder holds. A cache may be shared between machines."""

    @abstractmethod
    def unpack(self, scratch: Path, cancel: threading.Event | None) -> Path:
        """Downloads into `scratch`, and gives the folder within it that is to be kept."""

    @property
    def folder(self) -> Path:
        return locations.tools_folder() / f"{self.name}-{short_id(self.identity)[:8]}"

    def install(self, cancel: threading.Event | None) -> None:
        with locked(self.folder.with_suffix(".lock"), cancel):
            if self.folder.is_dir():
                return
            scratch = self.folder.with_suffix(".partial")
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            try:
                self.unpack(scratch, cancel).rename(self.folder)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)

    def unavailable(self, cause: str, mend: str) -> ToolUnavailable:
        return ToolUnavailable(
            f"could not install {self.name} {self.version}: {cause[:400]}\n"
            f"{mend}, or choose a build of your own: 'athena doctor' shows how."
        )
