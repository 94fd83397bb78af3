"""The web application: the API under /api/v1, and the workspace beside it."""

import importlib
import json
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import HTMLResponse, Response
from fastapi.staticfiles import StaticFiles

from vereda_server import routes
from vereda_server.addresses import PREFIX
from vereda_server.documentation.document import INTRODUCTION, completed
from vereda_server.documentation.page import reference_page
from vereda_server.jobs.idempotency import with_idempotency_keys
from vereda_server.jobs.sweeper import sweeping
from vereda_server.metrics import MeasureRequests
from vereda_server.middleware import BodyLimit, PublicAddress, SecurityHeaders
from vereda_server.problems import Problem, handle_errors
from vereda_server.site import Site


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is None:
            self.openapi_schema = completed(super().openapi())
        return self.openapi_schema


def create_api() -> FastAPI:
    """The routes alone, which is enough to describe them."""
    app = _Api(
        title="Vereda",
        version=version("vereda"),
        description=INTRODUCTION,
        redirect_slashes=False,  # behind a proxy, the redirection would lose the path prefix
        openapi_url=None,  # FastAPI's own would stall other requests, and its pages need a CDN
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
    _add_documentation(app, site.settings.public_url)
    if site.settings.static_dir.is_dir():
        workspace = StaticFiles(directory=site.settings.static_dir, html=True)
        app.mount("/", GZipMiddleware(workspace, compresslevel=3))
    app.add_middleware(BodyLimit)
    app.add_middleware(SecurityHeaders)
    app.add_middleware(PublicAddress, site.settings.public_url)
    app.add_middleware(MeasureRequests, site.counters)
    return app


def _add_documentation(app: FastAPI, public_url: str) -> None:
    if public_url:
        app.servers.append({"url": public_url.rstrip("/")})
    document = cache(lambda: json.dumps(app.openapi()))
    page = cache(lambda: reference_page(app.openapi()))
    app.add_route(
        f"{PREFIX}/openapi.json", lambda _: Response(document(), media_type="application/json")
    )
    app.add_route(f"{PREFIX}/docs", lambda _: HTMLResponse(page()))


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with sweeping(app.state.site):
        yield
