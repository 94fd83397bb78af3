"""Alembic runs this with the connection that `vereda_server.database.migrate` gives it."""

from functools import partial

from alembic import context

from vereda_server.database.migrate import is_ours
from vereda_server.models import Base

connection = context.config.attributes["connection"]
context.configure(
    connection=connection,
    target_metadata=Base.metadata,
    include_object=partial(is_ours, connection.dialect.name),
    render_as_batch=True,
    user_module_prefix="types.",
)
context.run_migrations()
