"""Opens a database, and brings its schema up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    NullPool,
    create_engine,
    event,
    inspect,
    make_url,
    text,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from athena.model.errors import AthenaError, InputError
from athena.store.schema import REVISION

_MIGRATIONS = Path(__file__).with_name("migrations")
_BUSY_SECONDS = 60


class Connector:
    def __init__(self, location: str) -> None:
        try:
            url = (
                make_url(location) if "://" in location else URL.create("sqlite", database=location)
            )
        except (ArgumentError, ValueError):
            raise InputError(
                "--db: expected a file's path, or a URL such as sqlite:///a.db."
            ) from None
        if url.get_backend_name() != "sqlite":
            raise InputError(
                f"--db: '{url.get_backend_name()}' databases are not supported. "
                "Give the path of an SQLite file."
            )
        if url.database in (None, "", ":memory:"):
            raise InputError("--db: results must outlive the command. Give the path of a file.")
        self.name = str(url.database)
        self._path = Path(self.name).expanduser().absolute()
        self._engine = _sqlite_engine(url.set(database=str(self._path)))

    @contextmanager
    def reading(self) -> Iterator[Connection | None]:
        """None stands for a database that is still empty; reading does not create one."""
        if not self._path.exists():
            yield None
            return
        with self._transaction("BEGIN") as connection:
            revision = self._revision(connection)
            if revision in (None, REVISION):
                yield connection if revision else None
                return
        with self.writing() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.name}: cannot make its folder: {error.strerror}.") from None
        # IMMEDIATE takes the write lock first, so two writers queue and neither fails halfway.
        with self._transaction("BEGIN IMMEDIATE") as connection:
            if (revision := self._revision(connection)) != REVISION:
                self._upgrade(connection, revision)
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except DBAPIError as error:
            is_wrong_file = any(s in str(error.orig) for s in ("not a database", "unable to open"))
            raise (InputError if is_wrong_file else AthenaError)(
                f"{self.name}: {error.orig}. Nothing stored was changed. Check the file and its "
                "disk, or choose another database with --db."
            ) from None

    def _revision(self, connection: Connection) -> str | None:
        tables = inspect(connection).get_table_names()
        if not tables:
            return None
        if not {"alembic_version", "results", "measurements"} <= set(tables):
            raise InputError(
                f"{self.name}: this is another program's database. Choose another with --db."
            )
        return str(connection.scalar(text("SELECT version_num FROM alembic_version")))

    def _upgrade(self, connection: Connection, revision: str | None) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        if revision not in (None, *known):
            raise InputError(
                f"{self.name}: a newer Athena wrote this database (format {revision}; this one "
                f"knows up to {REVISION}). Upgrade Athena. The file is unchanged."
            )
        command.upgrade(config, REVISION)


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, poolclass=NullPool, connect_args={"timeout": _BUSY_SECONDS})

    @event.listens_for(engine, "connect")
    def configure(driver_connection: Any, _record: object) -> None:
        # Left to itself, the driver would commit each CREATE TABLE of a migration on its own.
        driver_connection.isolation_level = None
        driver_connection.execute("PRAGMA foreign_keys = ON")

    return engine
