"""The web application: the API under /api/v1, and the workspace beside it."""

import importlib
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from vereda_server import routes
from vereda_server.jobs.idempotency import with_idempotency_keys
from vereda_server.jobs.sweeper import sweeping
from vereda_server.metrics import MeasureRequests
from vereda_server.middleware import BodyLimit, SecurityHeaders
from vereda_server.problems import Problem, handle_errors
from vereda_server.site import Site

PREFIX = "/api/v1"


def create_api() -> FastAPI:
    """The routes alone, which is enough to describe them."""
    app = FastAPI(
        title="Vereda",
        version=version("vereda"),
        openapi_url=f"{PREFIX}/openapi.json",
        docs_url=None,  # both of FastAPI's pages load their code from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Problem, "description": "An RFC 9457 problem document"}},
        lifespan=_lifespan,
    )
    for entry in pkgutil.iter_modules(routes.__path__):
        module = importlib.import_module(f"{routes.__name__}.{entry.name}")
        app.include_router(with_idempotency_keys(module.router), prefix=PREFIX)
    handle_errors(app)
    return app


def create_app(site: Site) -> FastAPI:
    app = create_api()
    app.state.site = site
    if site.settings.static_dir.is_dir():
        app.mount("/", StaticFiles(directory=site.settings.static_dir, html=True))
    app.add_middleware(BodyLimit)
    app.add_middleware(SecurityHeaders)
    app.add_middleware(MeasureRequests, site.counters)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with sweeping(app.state.site):
        yield
