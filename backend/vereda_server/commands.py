"""The server's part of the `vereda` command."""

from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

from typer import Argument, Option, Typer, echo

from vereda.errors import VeredaError
from vereda_server.startup import open_site

app = Typer()
DataFolder = Annotated[
    Path | None, Option(metavar="DIR", help="Default: VEREDA_DATA_DIR, or ./vereda-data.")
]


@app.command()
def serve(
    data: DataFolder = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    demo: Annotated[bool, Option("--demo", help="Add the simulated example project.")] = False,
) -> None:
    """Start the web application and, unless a broker is set, its workers.

    \b
    Example:
      vereda serve --demo --port 8080
    """
    site = open_site(data)
    from vereda_server import serving

    if demo:
        from vereda_server.examples import add_simulated_example

        add_simulated_example(site)
    serving.serve(site, host, port)


@app.command()
def token(user: Annotated[str, Argument(metavar="USER")], data: DataFolder = None) -> None:
    """Print a new API token. A USER who does not exist is added as an ordinary user.

    \b
    Example:
      vereda token scripts --data /srv/vereda
    """
    site = open_site(data)
    from vereda_server import accounts

    if not user.strip() or not user.isprintable() or len(user) > 200:
        raise VeredaError("A user's name is one line of 1 to 200 characters.")
    with site.session.begin() as session:
        holder = accounts.find_user(session, user) or accounts.add_user(session, user.strip())
        if holder.disabled:
            raise VeredaError(f"{holder.name} is disabled. Enable the account first.")
        _, secret = accounts.issue(session, "token", holder, "Command line")
    echo(secret)


@app.command()
def reset_link(user: Annotated[str, Argument(metavar="USER")], data: DataFolder = None) -> None:
    """Print a link with which USER chooses a new password, once.

    \b
    Example:
      vereda reset-link admin --data /srv/vereda
    """
    site = open_site(data)
    from vereda_server import accounts

    with site.session.begin() as session:
        if (holder := accounts.find_user(session, user)) is None:
            raise VeredaError(f"Nobody here is called {user}. Check the name, and --data.")
        _, secret = accounts.issue_reset(session, holder)
    echo(f"{site.settings.public_url.rstrip('/') or 'http://127.0.0.1:8000'}/#/reset/{secret}")


@app.command()
def migrate(data: DataFolder = None) -> None:
    """Create or upgrade the database. `serve` does this too.

    \b
    Example:
      vereda migrate --data /srv/vereda
    """
    open_site(data)


@app.command()
def check(data: DataFolder = None) -> None:
    """Succeed only if the database, the broker and the data folder can be used from here.

    \b
    Example:
      vereda check --data /srv/vereda
    """
    site = open_site(data, migrate=False)
    try:
        site.engine.connect().close()
        site.broker.celery.connection_for_write().connect()
        TemporaryFile(dir=site.settings.data_dir).close()
    except Exception as error:
        raise VeredaError(str(error)) from error


@app.command()
def examples(data: DataFolder = None) -> None:
    """Add both example projects. The real one is downloaded with pip.

    \b
    Example:
      vereda examples --data /srv/vereda
    """
    site = open_site(data)
    from vereda_server.examples import add_north_carolina_example, add_simulated_example

    echo("Preparing the example projects. The first time, this downloads one of them.")
    add_simulated_example(site)
    add_north_carolina_example(site)
