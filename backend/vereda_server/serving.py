"""Run the API, and with it the workers where the queue is embedded."""

import socket
from contextlib import nullcontext, suppress

import uvicorn

from vereda.errors import VeredaError
from vereda_server import accounts
from vereda_server.app import create_app
from vereda_server.logs import start_logging
from vereda_server.site import Site
from vereda_server.supervisor import child_workers


def serve(site: Site, host: str, port: int) -> None:
    start_logging(site.settings)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise VeredaError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Choose another with --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    site.broker.prepare()
    with listener, nullcontext() if site.settings.broker_url else child_workers(site):
        app = create_app(site)
        shown = {"0.0.0.0": "localhost", "::": "localhost", "::1": "[::1]"}.get(host, host)
        _greet(site, site.settings.public_url or f"http://{shown}:{listener.getsockname()[1]}")
        # No access log: tile addresses carry signatures.
        config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=3)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _greet(site: Site, address: str) -> None:
    print(f"Vereda is at {address}, with its data in {site.settings.data_dir}", flush=True)
    with site.session() as session:
        if not accounts.has_administrator(session):
            _, secret = accounts.issue(session, "setup", None)
            session.commit()
            link = f"{address.rstrip('/')}/#/setup/{secret}"
            print(f"Create the first administrator with this one-time link:\n  {link}", flush=True)
