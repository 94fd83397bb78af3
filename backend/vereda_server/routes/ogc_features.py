"""A project's sample sets through OGC API - Features, part 1, for QGIS and GDAL. It only reads."""

from datetime import datetime
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request
from fastapi.responses import JSONResponse
from pydantic import Field
from sqlalchemy import func

from vereda_server import accounts
from vereda_server.access import Access, Reading
from vereda_server.addresses import api_root
from vereda_server.errors import NotFound
from vereda_server.fields import Geometry, Id, Outgoing, numbers
from vereda_server.models import Sample, SampleSet
from vereda_server.projects import ProjectLegend
from vereda_server.samples.queries import near

router = APIRouter(prefix="/projects/{project_id}/ogc", tags=["GIS"])
MAX_PAGE = 10_000
_JSON, _GEOJSON = "application/json", "application/geo+json"
_STANDARD = "http://www.opengis.net/spec/ogcapi-features-1/1.0/conf"


class _GeoJson(JSONResponse):
    media_type = _GEOJSON


class OgcLink(Outgoing):
    href: str
    rel: str
    type: str


class OgcLanding(Outgoing):
    title: str
    description: str
    links: list[OgcLink]


class OgcConformance(Outgoing):
    conformsTo: list[str]


class OgcCollection(Outgoing):
    id: str
    title: str
    description: str
    extent: dict[Literal["spatial"], dict[Literal["bbox"], list[list[float]]]]
    links: list[OgcLink]


class OgcCollections(Outgoing):
    collections: list[OgcCollection]
    links: list[OgcLink]


class OgcProperties(Outgoing):
    class_name: str
    code: int
    colour: str
    name: str | None
    author: str | None
    updated_at: datetime


class OgcFeature(Outgoing):
    type: Literal["Feature"] = "Feature"
    id: int
    geometry: Geometry
    properties: OgcProperties
    links: list[OgcLink] = Field(default_factory=list)


class OgcFeatures(Outgoing):
    type: Literal["FeatureCollection"] = "FeatureCollection"
    features: list[OgcFeature]
    numberMatched: int
    numberReturned: int
    links: list[OgcLink]


@router.get("")
def get_ogc_landing(access: Reading, request: Request) -> OgcLanding:
    """The address to give QGIS, as a WFS / OGC API - Features connection."""
    api, base = api_root(request), _base(access, request)
    return OgcLanding(
        title=access.project.name,
        description=access.project.description,
        links=[
            _link(base, "self"),
            _link(
                f"{api}/openapi.json",
                "service-desc",
                "application/vnd.oai.openapi+json;version=3.0",
            ),
            _link(f"{api}/docs", "service-doc", "text/html"),
            _link(f"{base}/conformance", "conformance"),
            _link(f"{base}/collections", "data"),
        ],
    )


@router.get("/conformance")
def get_ogc_conformance(_: Reading) -> OgcConformance:
    return OgcConformance(conformsTo=[f"{_STANDARD}/core", f"{_STANDARD}/geojson"])


@router.get("/collections")
def list_ogc_collections(access: Reading, request: Request) -> OgcCollections:
    """One for each sample set."""
    sets = access.session.scalars(access.all(SampleSet).order_by(SampleSet.id)).all()
    return OgcCollections(
        collections=[get_ogc_collection(one.id, access, request) for one in sets],
        links=[_link(f"{_base(access, request)}/collections", "self")],
    )


@router.get("/collections/{set_id}")
def get_ogc_collection(set_id: Id, access: Reading, request: Request) -> OgcCollection:
    row, own = access.get(SampleSet, set_id), f"{_base(access, request)}/collections/{set_id}"
    edges = (
        func.min(Sample.west),
        func.min(Sample.south),
        func.max(Sample.east),
        func.max(Sample.north),
    )
    box = access.session.execute(
        access.all(Sample).filter_by(set_id=set_id).with_only_columns(*edges)
    ).one()
    return OgcCollection(
        id=str(row.id),
        title=row.name,
        description=f"{row.purpose.capitalize()} samples",
        extent={} if box[0] is None else {"spatial": {"bbox": [list(box)]}},
        links=[_link(own, "self"), _link(f"{own}/items", "items", _GEOJSON)],
    )


@router.get("/collections/{set_id}/items", response_class=_GeoJson)
def list_ogc_features(
    set_id: Id,
    access: Reading,
    request: Request,
    bbox: Annotated[str | None, Query(description="west,south,east,north")] = None,
    limit: Annotated[int, Query(ge=1, description=f"No page is past {MAX_PAGE:,}.")] = 1000,
    after: Annotated[int, Query(ge=0, lt=2**31)] = 0,
) -> OgcFeatures:
    """Plain GeoJSON. A link with the relation `next` leads to the following page."""
    query = access.all(Sample).filter_by(set_id=access.get(SampleSet, set_id).id)
    if bbox:
        query = query.where(near(access, numbers(bbox, "bbox", 4)))
    limit, items = min(limit, MAX_PAGE), f"{_base(access, request)}/collections/{set_id}/items"
    page = query.where(Sample.id > after).order_by(Sample.id).limit(limit + 1)
    rows = list(access.session.scalars(page))

    def link(relation: str, start: int) -> OgcLink:
        asked = {"limit": limit, "after": start} | ({"bbox": bbox} if bbox else {})
        return _link(f"{items}?{urlencode(asked)}", relation, _GEOJSON)

    return OgcFeatures(
        features=_features(access, rows[:limit]),
        numberMatched=access.session.scalars(query.with_only_columns(func.count(Sample.id))).one(),
        numberReturned=len(rows[:limit]),
        links=[link("self", after), *([link("next", rows[-2].id)] if len(rows) > limit else [])],
    )


@router.get("/collections/{set_id}/items/{sample_id}", response_class=_GeoJson)
def get_ogc_feature(set_id: Id, sample_id: Id, access: Reading, request: Request) -> OgcFeature:
    if (row := access.get(Sample, sample_id)).set_id != set_id:
        raise NotFound(f"The sample set {set_id} has no sample {sample_id}.")
    (feature,), owner = _features(access, [row]), f"{_base(access, request)}/collections/{set_id}"
    feature.links = [_link(f"{owner}/items/{row.id}", "self", _GEOJSON), _link(owner, "collection")]
    return feature


def _features(access: Access, rows: list[Sample]) -> list[OgcFeature]:
    classes = ProjectLegend(access.session, access.project.id).by_id
    authors = accounts.names_of(access.session, (row.author_id for row in rows))
    return [
        OgcFeature(
            id=row.id,
            geometry=Geometry.of(row.geometry),
            properties=OgcProperties(
                class_name=classes[row.class_id].name,
                code=classes[row.class_id].code,
                colour=classes[row.class_id].colour,
                name=row.name,
                author=authors.get(row.author_id),
                updated_at=row.updated_at,
            ),
        )
        for row in rows
    ]


def _base(access: Access, request: Request) -> str:
    return f"{api_root(request)}/projects/{access.project.id}/ogc"


def _link(address: str, relation: str, kind: str = _JSON) -> OgcLink:
    return OgcLink(href=address, rel=relation, type=kind)
