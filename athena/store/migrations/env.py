"""Alembic's entry point. Athena passes in a connection whose transaction is already open."""

from alembic import context

from athena.store.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
