"""What the server answers. Written by scripts/python_endpoints.py. Do not edit."""

# ruff: noqa
from __future__ import annotations

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class Account(TypedDict):
    id: int
    name: str
    is_admin: bool
    disabled: bool
    created_at: str


class Accuracy(TypedDict):
    notes: list[str]
    basis: Literal["design_based", "held_out", "cross_validated", "training"]
    explanation: str
    classes: list[str]
    codes: list[int]
    colours: list[str]
    orientation: str
    matrix: list[list[int]]
    overall_accuracy: float
    overall_interval: list[Any] | None
    users_accuracy: list[float | None]
    users_intervals: list[list[Any] | None]
    producers_accuracy: list[float | None]
    producers_intervals: list[list[Any] | None]
    kappa: float | None
    kappa_interval: list[Any] | None
    kappa_variance: float | None
    conditional_kappa: list[float | None]
    quantity_disagreement: float
    allocation_disagreement: float
    pixel_count: int
    sample_count: int
    type: Literal["accuracy"]


class Acquisition(TypedDict):
    sensor: NotRequired[str | None]
    date: NotRequired[str | None]
    sun_elevation_deg: NotRequired[float | None]
    sun_azimuth_deg: NotRequired[float | None]
    earth_sun_distance_au: NotRequired[float | None]
    looks: NotRequired[float | None]


class AdjustedArea(TypedDict):
    code: int
    name: str
    colour: str
    mapped_pixels: int
    mapped_ha: float
    area_ha: float
    standard_error_ha: float | None
    interval_ha: list[Any] | None
    share: float
    share_standard_error: float | None


class AreaInZone(TypedDict):
    name: str
    points: int
    mapped_ha: float
    area_ha: float
    standard_error_ha: float | None
    interval_ha: list[Any] | None


class Areas(TypedDict):
    notes: list[str]
    type: Literal["areas"]
    classes: list[ClassArea]
    total_ha: float


class AutoChoice(TypedDict):
    notes: list[str]
    type: Literal["auto"]
    params: dict[str, dict[str, Any]]
    chosen: int
    candidates: list[Tried]
    accuracy: Accuracy | None
    forest_accuracy: float | None


class Band(TypedDict):
    name: str
    role: NotRequired[
        Literal[
            "coastal",
            "blue",
            "green",
            "yellow",
            "red",
            "rededge",
            "rededge2",
            "rededge3",
            "nir",
            "nir2",
            "water_vapour",
            "cirrus",
            "swir1",
            "swir2",
            "thermal",
            "thermal2",
            "pan",
            "hh",
            "hv",
            "vv",
            "vh",
            "ndvi",
            "evi",
            "elevation",
            "slope",
            "aspect",
            "quality",
        ]
        | None
    ]
    units: NotRequired[
        Literal[
            "dn",
            "radiance",
            "toa_reflectance",
            "surface_reflectance",
            "kelvin",
            "amplitude",
            "intensity",
            "db",
            "metres",
            "degrees",
        ]
        | None
    ]
    date: NotRequired[str | None]
    scale: NotRequired[float]
    offset: NotRequired[float]
    wavelength_um: NotRequired[float | None]
    calibration: NotRequired[Calibration | None]
    flags: NotRequired[Literal["landsat_c1", "landsat_c2", "sentinel2_scl", "fmask"] | None]
    masks: NotRequired[bool]
    border: NotRequired[float | None]
    fit: NotRequired[str | None]


class BestDate(TypedDict):
    date: str
    reason: str


class BinItem(TypedDict):
    kind: Literal["samples", "scene", "result", "reference-sample", "procedure"]
    id: int
    name: str
    deleted_at: str
    deleted_by: str | None


class Binding(TypedDict):
    scene_id: NotRequired[int | None]
    sample_set_id: NotRequired[int | None]
    reference_sample_id: NotRequired[int | None]
    result_id: NotRequired[int | None]
    geometry: NotRequired[Geometry | None]
    part: NotRequired[Literal["model", "features"] | None]


class BinnedProject(TypedDict):
    id: int
    name: str
    deleted_at: str


class Calibration(TypedDict):
    radiance_gain: NotRequired[float | None]
    radiance_offset: NotRequired[float | None]
    reflectance_gain: NotRequired[float | None]
    reflectance_offset: NotRequired[float | None]
    esun: NotRequired[float | None]
    k1: NotRequired[float | None]
    k2: NotRequired[float | None]


class CellPoint(TypedDict):
    id: int
    lon: float
    lat: float


class CellPoints(TypedDict):
    total: int
    points: list[CellPoint]


class ChangeMatrix(TypedDict):
    notes: list[str]
    type: Literal["change_matrix"]
    classes: list[str]
    colours: list[str]
    matrix_ha: list[list[float]]
    before_ha: list[float]
    after_ha: list[float]
    loss_ha: list[float]
    gain_ha: list[float]
    changed_ha: float
    total_ha: float


class ChangedSample(TypedDict):
    id: int
    revision: int
    deleted: bool


class ClassArea(TypedDict):
    code: int
    name: str
    colour: str
    pixels: int
    area_ha: float
    share: float


class ClassPair(TypedDict):
    codes: list[Any]
    names: list[Any]
    transformed_divergence: float
    jeffries_matusita: float
    rating: Literal["good", "fair", "poor"]


class ClassScore(TypedDict):
    code: int
    name: str
    score: float | None


class ClassSplit(TypedDict):
    code: int
    name: str
    training: int
    test: int


class ClassStatistics(TypedDict):
    code: int
    name: str
    samples: int
    pixels: int
    mean: list[float] | None
    deviation: list[float] | None


class ClassesLegendClass(TypedDict):
    id: int
    code: int
    name: str
    colour: str
    parent_id: int | None
    sample_count: int


class CleanupReport(TypedDict):
    projects: int
    scenes: int
    results: int
    samples: int
    freed_bytes: int
    notes: list[str]


class ClusterSignature(TypedDict):
    mean: list[float]
    label: NotRequired[str | None]


class ClusterSignatures(TypedDict):
    bands: list[str]
    scene_mean: list[float]
    scene_spread: list[float]
    clusters: list[ClusterSignature]
    unchecked: NotRequired[bool]


class ClusterStep(TypedDict):
    signatures: NotRequired[ClusterSignatures | None]
    reach: NotRequired[float]
    method: NotRequired[Literal["isodata", "kmeans"]]
    clusters: NotRequired[int]
    start: NotRequired[Literal["diagonal", "kmeans++"]]
    max_iterations: NotRequired[int]
    min_pixels: NotRequired[int]
    split_spread: NotRequired[float]
    merge_distance: NotRequired[float]
    stable_share: NotRequired[float]
    seed: NotRequired[int]
    among: NotRequired[Literal["unassigned", "selected", "mixed"]]
    bands: NotRequired[list[int | str]]
    kind: Literal["cluster"]
    layer: NotRequired[str]
    purity: NotRequired[float | None]


class Clustering(TypedDict):
    morans_i: float
    by_chance: float
    p_value: float
    samples: int


class Clusters(TypedDict):
    notes: list[str]
    type: Literal["clusters"]
    among: Literal["unassigned", "selected", "mixed"]
    bands: list[int | str]
    centre: list[float]
    spread: list[float]
    shares: list[float]
    signatures: ClusterSignatures
    training_digest: str | None


class Comparison(TypedDict):
    notes: list[str]
    type: Literal["comparison"]
    entries: list[Entry]
    tests: list[PairedTest]


class Corrections(TypedDict):
    notes: list[str]
    type: Literal["corrections"]
    effects: list[RuleEffect]


class CurvePoint(TypedDict):
    scenes: int
    subsets: int
    accuracy: float | None
    accuracy_range: list[Any] | None
    coverage: float
    coverage_range: list[Any]


class Design(TypedDict):
    method: Literal["stratified", "simple", "systematic"]
    allocation: NotRequired[Literal["floor", "proportional", "equal"] | None]
    floor: NotRequired[int | None]
    spacing_px: NotRequired[float | None]
    target_standard_error: NotRequired[float | None]
    seed: int
    map_name: str
    strata: list[Stratum]
    crs: str
    transform: list[Any]
    height: int
    width: int


class DetailsTrial(TypedDict):
    setting: str
    accuracy: float


class Doubt(TypedDict):
    sample_id: int
    code: int
    verdict: Literal["mislabelled", "contradicted"]
    taken_for: int
    agreement: float
    held_out_agreement: float | None


class EachSample(TypedDict):
    ids: list[int]
    codes: list[int]
    pixels: list[int]
    means: list[list[float] | None]


class EditStep(TypedDict):
    edits: NotRequired[list[HandEdit]]
    kind: Literal["edit"]


class Edited(TypedDict):
    created: list[Sample]
    updated: list[Sample]
    restored: list[Sample]
    deleted: list[int]


class Entry(TypedDict):
    feature_set: int
    methods: list[int]
    features: str
    method: str
    accuracy: NotRequired[Accuracy | None]
    seconds: NotRequired[float | None]
    refusal: NotRequired[str | None]


class Epoch(TypedDict):
    epoch: int
    training_error: float
    validation_error: float


class ErrorPatterns(TypedDict):
    notes: list[str]
    type: Literal["error_patterns"]
    basis: Literal["design_based", "held_out", "cross_validated", "training"]
    explanation: str
    by_distance: list[Part]
    by_confidence: list[Part]
    by_zone: list[Part]
    clustering: Clustering | None
    verdict: str


class Estimate(TypedDict):
    notes: list[str]
    basis: Literal["design_based", "held_out", "cross_validated", "training"]
    explanation: str
    classes: list[str]
    codes: list[int]
    colours: list[str]
    orientation: str
    matrix: list[list[int]]
    overall_accuracy: float
    overall_interval: list[Any] | None
    users_accuracy: list[float | None]
    users_intervals: list[list[Any] | None]
    producers_accuracy: list[float | None]
    producers_intervals: list[list[Any] | None]
    kappa: float | None
    kappa_interval: list[Any] | None
    kappa_variance: float | None
    conditional_kappa: list[float | None]
    quantity_disagreement: float
    allocation_disagreement: float
    pixel_count: int
    sample_count: int
    type: Literal["estimate"]
    design: Design
    estimator: str
    points: PointAccount
    proportions: list[list[float]]
    overall_standard_error: float | None
    users_standard_errors: list[float | None]
    producers_standard_errors: list[float | None]
    f1: list[float | None]
    f1_intervals: list[list[Any] | None]
    conditional_kappa_variances: list[float | None]
    areas: list[AdjustedArea]
    total_ha: float


class FeatureRanking(TypedDict):
    notes: list[str]
    type: Literal["feature_ranking"]
    alone: list[RankedFeature]
    together: list[RankedFeature]


class FittedPoint(TypedDict):
    image: list[Any]
    reference: list[Any]
    dx_px: float
    dy_px: float
    residual_px: float
    left_out_px: float | None


class FusionQuality(TypedDict):
    notes: list[str]
    type: Literal["fusion_quality"]
    ratio: float
    methods: list[MethodQuality]


class Geometry(TypedDict):
    type: Literal["Point", "MultiPoint", "LineString", "MultiLineString", "Polygon", "MultiPolygon"]
    coordinates: list[Any]


class HandEdit(TypedDict):
    geometry: dict[str, Any]
    label: str


class Health(TypedDict):
    status: Literal["ok"]


class Histogram(TypedDict):
    notes: list[str]
    type: Literal["histogram"]
    edges: list[float]
    counts: list[int]
    whole_numbers: bool


class Importances(TypedDict):
    notes: list[str]
    type: Literal["feature_importance"]
    features: list[ImportantFeature]


class ImportantFeature(TypedDict):
    band: int
    name: str
    importance: float


class Invitation(TypedDict):
    id: int
    note: str | None
    inviter: str
    project: str | None
    role: Literal["owner", "editor", "labeller", "viewer"] | None
    expires_at: str


class InvitationOffer(TypedDict):
    inviter: str
    project_id: int | None
    project: str | None
    role: Literal["owner", "editor", "labeller", "viewer"] | None
    creates_account: bool


class Job(TypedDict):
    id: int
    kind: str
    name: str
    queue: Literal["long", "quick", "review"]
    state: Literal["queued", "running", "succeeded", "failed", "cancelled"]
    progress: float
    message: str
    error: str | None
    outcome: dict[str, Any] | None
    results: list[Result]
    created_at: str
    started_at: str | None
    finished_at: str | None


class JobUnderWay(TypedDict):
    id: int
    kind: str
    name: str
    queue: Literal["long", "quick", "review"]
    state: Literal["queued", "running", "succeeded", "failed", "cancelled"]
    progress: float
    message: str
    error: str | None
    outcome: dict[str, Any] | None
    results: list[Result]
    created_at: str
    started_at: str | None
    finished_at: str | None
    user_id: int | None
    user: str | None


class LabelProgress(TypedDict):
    labelled: int
    unsure: int
    unsettled: int
    unlabelled: int
    labelled_twice: int
    agreed: int
    workloads: list[Workload]


class LegendLegendClass(TypedDict):
    code: int
    name: str
    colour: str
    parent: NotRequired[int | None]


class LegendPreset(TypedDict):
    name: str
    title: str
    source: str
    classes: list[LegendLegendClass]


class Lineage(TypedDict):
    roots: list[LineageRoot]
    steps: list[LineageStep]


class LineageRoot(TypedDict):
    id: str
    kind: Literal["image", "map", "segments", "samples", "shapes", "reference", "model", "table"]
    title: str
    key: str
    scene_id: int | None
    sample_set_ids: list[int]
    changed: bool
    deleted: bool


class LineageStep(TypedDict):
    id: str
    op: str
    title: str
    kind: Literal["image", "map", "segments", "samples", "shapes", "reference", "model", "table"]
    key: str
    inputs: dict[str, list[str]]
    params: dict[str, Any]
    chosen: list[str]
    result_id: int | None


class MapDifference(TypedDict):
    first: int
    second: int
    difference: float
    interval: list[Any] | None
    p_value: float
    adjusted_p_value: float


class MapDifferences(TypedDict):
    notes: list[str]
    type: Literal["map_differences"]
    basis: Literal["design_based"]
    explanation: str
    test: Literal["mcnemar", "weighted_bootstrap"]
    points: PointAccount
    maps: list[RatedMap]
    differences: list[MapDifference]


class Member(TypedDict):
    user_id: int
    name: str
    role: Literal["owner", "editor", "labeller", "viewer"]


class MethodQuality(TypedDict):
    method: Literal["wavelet", "pca", "ihs", "hpf", "ehlers", "resampling"]
    synthesis: Scores | None
    consistency: Scores


class ModelDetails(TypedDict):
    notes: list[str]
    type: Literal["model_details"]
    method: str
    title: str
    params: dict[str, Any]
    bands: list[str]
    classes: list[TrainedClass]
    rules: list[Rule]
    rule_count: int
    curve: list[Epoch]
    kept_epoch: int | None
    tuning: list[DetailsTrial]


class NewInvitation(TypedDict):
    id: int
    note: str | None
    inviter: str
    project: str | None
    role: Literal["owner", "editor", "labeller", "viewer"] | None
    expires_at: str
    link: str


class NewToken(TypedDict):
    id: int
    name: str
    created_at: str
    expires_at: str
    secret: str


class OgcCollection(TypedDict):
    id: str
    title: str
    description: str
    extent: dict[str, dict[str, list[list[float]]]]
    links: list[OgcLink]


class OgcCollections(TypedDict):
    collections: list[OgcCollection]
    links: list[OgcLink]


class OgcConformance(TypedDict):
    conformsTo: list[str]


class OgcFeature(TypedDict):
    type: Literal["Feature"]
    id: int
    geometry: Geometry
    properties: OgcProperties
    links: list[OgcLink]


class OgcFeatures(TypedDict):
    type: Literal["FeatureCollection"]
    features: list[OgcFeature]
    numberMatched: int
    numberReturned: int
    links: list[OgcLink]


class OgcLanding(TypedDict):
    title: str
    description: str
    links: list[OgcLink]


class OgcLink(TypedDict):
    href: str
    rel: str
    type: str


class OgcProperties(TypedDict):
    class_name: str
    code: int
    colour: str
    name: str | None
    author: str | None
    updated_at: str


class OperationInfo(TypedDict):
    name: str
    title: str
    summary: str
    description: str
    group: str
    inputs: dict[str, Port]
    output: Literal["image", "map", "segments", "samples", "shapes", "reference", "model", "table"]
    parameters: dict[str, Any]


class PageAccount(TypedDict):
    items: list[Account]
    total: int
    next: int | None


class PageBinItem(TypedDict):
    items: list[BinItem]
    total: int
    next: int | None


class PageBinnedProject(TypedDict):
    items: list[BinnedProject]
    total: int
    next: int | None


class PageInvitation(TypedDict):
    items: list[Invitation]
    total: int
    next: int | None


class PageJob(TypedDict):
    items: list[Job]
    total: int
    next: int | None


class PageLegendClass(TypedDict):
    items: list[ClassesLegendClass]
    total: int
    next: int | None


class PageMember(TypedDict):
    items: list[Member]
    total: int
    next: int | None


class PageOperationInfo(TypedDict):
    items: list[OperationInfo]
    total: int
    next: int | None


class PageProject(TypedDict):
    items: list[Project]
    total: int
    next: int | None


class PageProjectStorage(TypedDict):
    items: list[ProjectStorage]
    total: int
    next: int | None


class PageReferencePoint(TypedDict):
    items: list[ReferencePoint]
    total: int
    next: int | None


class PageReferenceSampleInfo(TypedDict):
    items: list[ReferenceSampleInfo]
    total: int
    next: int | None


class PageResult(TypedDict):
    items: list[Result]
    total: int
    next: int | None


class PageSample(TypedDict):
    items: list[Sample]
    total: int
    next: int | None


class PageSampleSet(TypedDict):
    items: list[SampleSet]
    total: int
    next: int | None


class PageSavedProcedure(TypedDict):
    items: list[SavedProcedure]
    total: int
    next: int | None


class PageScene(TypedDict):
    items: list[Scene]
    total: int
    next: int | None


class PageTemplate(TypedDict):
    items: list[Template]
    total: int
    next: int | None


class PageToken(TypedDict):
    items: list[Token]
    total: int
    next: int | None


class PairedTest(TypedDict):
    first: int
    second: int
    difference: float
    interval: list[Any]
    p_value: float
    adjusted_p_value: float


class Part(TypedDict):
    name: str
    samples: int
    accuracy: float
    interval: list[Any]


class Pixel(TypedDict):
    row: int
    column: int
    bands: list[Band]
    values: list[float | None]
    class_name: str | None


class Places(TypedDict):
    notes: list[str]
    type: Literal["places"]
    places: list[SuggestionsPlace]


class PlacesPlace(TypedDict):
    lon: float
    lat: float


class PointAccount(TypedDict):
    drawn: int
    used: int
    on_nodata: int
    in_training: int
    unlabelled: int
    unsure: int
    unsettled: int


class PointLabel(TypedDict):
    code: int | None
    note: str
    author: str
    source: Literal["screen", "file", "settlement"]


class Port(TypedDict):
    kind: Literal["image", "map", "segments", "samples", "shapes", "reference", "model", "table"]
    many: NotRequired[bool]
    optional: NotRequired[bool]


class Project(TypedDict):
    id: int
    name: str
    description: str
    example: bool
    role: Literal["owner", "editor", "labeller", "viewer"]
    area: Geometry | None
    created_at: str


class ProjectActivity(TypedDict):
    revision: int
    samples: list[ChangedSample] | None
    versions: dict[str, str]
    jobs: list[JobUnderWay]
    role: Literal["owner", "editor", "labeller", "viewer"]


class ProjectStorage(TypedDict):
    id: int
    name: str
    owners: list[str]
    deleted_at: str | None
    scene_bytes: int
    result_bytes: int
    total_bytes: int
    quota_gb: float | None


class PublishedLink(TypedDict):
    url: str
    published_at: str


class QueuedJob(TypedDict):
    id: int
    name: str
    queue: str
    state: str
    progress: float
    created_at: str
    project_id: int
    project: str
    user: str | None


class RankedFeature(TypedDict):
    band: int
    name: str
    transformed_divergence: float


class RankedTexture(TypedDict):
    name: str
    band: int
    measure: Literal[
        "mean",
        "variance",
        "homogeneity",
        "contrast",
        "dissimilarity",
        "entropy",
        "second_moment",
        "correlation",
    ]
    window: int
    levels: int
    transformed_divergence: float
    thumbnail: NotRequired[str | None]


class RatedMap(TypedDict):
    name: str
    overall_accuracy: float
    overall_interval: list[Any] | None


class Readiness(TypedDict):
    status: Literal["ok"]
    broker: bool
    unserved_queues: list[Literal["long", "quick", "review"]]


class Recipe(TypedDict):
    version: NotRequired[Literal[1]]
    steps: list[Step]
    outputs: list[str]


class ReferencePoint(TypedDict):
    number: int
    lon: float
    lat: float
    outline: list[list[float]]
    labels: list[PointLabel]


class ReferenceSampleInfo(TypedDict):
    id: int
    name: str
    instructions: str
    created_at: str
    size: int
    classes: list[LegendLegendClass]
    scene_id: int | None
    to_do: int
    map_id: int | None
    design: Design | None
    progress: LabelProgress | None


class Region(TypedDict):
    geometry: Geometry
    pixel_count: int


class Registration(TypedDict):
    notes: list[str]
    type: Literal["registration"]
    order: int
    points: list[FittedPoint]
    shift_px: list[Any]
    rmse_px: float
    left_out_rmse_px: float | None


class ResetLink(TypedDict):
    link: str
    expires_at: str


class Result(TypedDict):
    id: int
    job_id: int
    parent_id: int | None
    name: str
    kind: Literal["image", "map", "segments", "samples", "shapes", "reference", "model", "table"]
    key: str
    step: str
    live: bool
    stale: bool
    created_at: str
    layer: str | None
    bounds: list[float] | None
    bands: list[Band] | None
    legend: list[LegendLegendClass] | None
    table: (
        Areas
        | Accuracy
        | AutoChoice
        | TextureRanking
        | ChangeMatrix
        | SampleCheck
        | Comparison
        | Corrections
        | ModelDetails
        | ErrorPatterns
        | Estimate
        | Importances
        | Clusters
        | FusionQuality
        | Histogram
        | MapDifferences
        | FeatureRanking
        | Registration
        | SampleStatisticsTable
        | ScatterTable
        | SceneCurve
        | SceneTrials
        | SegmentThresholds
        | SeparabilityTable
        | SplitTable
        | TidalMismatch
        | TimeSignatureTable
        | Places
        | ZoneAreas
        | ZoneEstimates
        | None
    )
    notes: list[str]
    recipe: Recipe
    scene_ids: list[int]


class Rule(TypedDict):
    conditions: list[str]
    name: str
    colour: str
    pixels: int
    purity: float


class RuleEffect(TypedDict):
    earlier_map: str
    later_map: str
    rule: TransitionRule
    pixels: int


class RulesStepOutput(TypedDict):
    tree: TreeRuleOutput
    among: NotRequired[Literal["unassigned", "selected", "mixed"]]
    kind: Literal["rules"]
    layers: NotRequired[list[str]]


class Sample(TypedDict):
    type: Literal["Feature"]
    id: int
    geometry: Geometry
    properties: SampleProperties


class SampleCheck(TypedDict):
    notes: list[str]
    type: Literal["sample_check"]
    score: float | None
    classes: list[ClassScore]
    doubts: list[Doubt]
    doubt_count: int


class SampleProperties(TypedDict):
    set_id: int
    class_id: int
    name: str | None
    revision: int
    author: str | None
    updated_at: str


class SampleSet(TypedDict):
    id: int
    name: str
    purpose: Literal["training", "test"]
    valid_from: str | None
    valid_to: str | None
    revision: int
    sample_count: int


class SampleStatisticsTable(TypedDict):
    notes: list[str]
    type: Literal["sample_statistics"]
    bands: list[str]
    classes: list[ClassStatistics]
    problems: dict[str, list[int]]
    samples: EachSample | None


class SampleVersion(TypedDict):
    revision: int
    author: str | None
    updated_at: str
    deleted: bool
    geometry: Geometry
    class_id: int
    set_id: int
    name: str | None


class SavedProcedure(TypedDict):
    id: int
    name: str
    inputs: dict[str, Any]
    steps: list[ThresholdStep | ClusterStep | RulesStepOutput | EditStep]
    notes: list[str]
    revision: int
    created_at: str


class ScatterTable(TypedDict):
    notes: list[str]
    type: Literal["scatter"]
    bands: list[str]
    values: list[list[float]]
    codes: list[int]
    sample_ids: list[int]
    longitudes: list[float]
    latitudes: list[float]


class Scene(TypedDict):
    id: int
    name: str
    date: str | None
    crs: str
    width: int
    height: int
    pixel_size_m: float
    bounds: list[float]
    bands: list[Band]
    acquisition: Acquisition
    mask_clouds: bool | None
    border: float | None
    proposed_border: float | None
    notes: list[str]
    layer: str


class SceneCurve(TypedDict):
    notes: list[str]
    type: Literal["scene_curve"]
    points: list[CurvePoint]
    scenes: list[SingleScene]
    test_sites: int
    covered_sites: int
    test_pixels: int


class SceneSources(TypedDict):
    catalogues: list[str]
    server_folder: bool
    sensors: dict[str, str]


class SceneTrials(TypedDict):
    notes: list[str]
    type: Literal["scene_trials"]
    trials: list[SceneTrialsTrial]


class SceneTrialsTrial(TypedDict):
    name: str
    scenes: int
    single_accuracy: float | None
    single_deviation: float | None
    coverage: float
    accuracy: Accuracy | None
    difference: NotRequired[float | None]
    interval: NotRequired[list[Any] | None]
    p_value: NotRequired[float | None]


class Scores(TypedDict):
    ergas: float | None
    sam_degrees: float | None
    q: float | None


class SegmentThresholds(TypedDict):
    notes: list[str]
    type: Literal["segment_thresholds"]
    scale: float
    edge_threshold: float | None


class SeparabilityTable(TypedDict):
    notes: list[str]
    type: Literal["separability"]
    bands: list[str]
    pairs: list[ClassPair]
    mean_transformed_divergence: float
    min_transformed_divergence: float
    mean_jeffries_matusita: float
    min_jeffries_matusita: float


class ServerFile(TypedDict):
    name: str
    size: int | None


class ServerFolder(TypedDict):
    items: list[ServerFile]


class ServerQuotas(TypedDict):
    project_gb: NotRequired[float | None]
    projects_per_user: NotRequired[int | None]
    jobs_per_user: NotRequired[int | None]


class ServerStatus(TypedDict):
    workers: list[WorkerStatus]
    jobs: list[QueuedJob]
    unfinished_jobs: int
    disk_bytes: int
    free_bytes: int


class SingleScene(TypedDict):
    name: str
    votes: bool
    training_pixels: int
    sites: int
    coverage: float
    accuracy: float | None
    ensemble_accuracy: float | None


class Slot(TypedDict):
    kind: Literal["image", "map", "segments", "samples", "shapes", "reference", "model", "table"]
    many: NotRequired[bool]
    optional: NotRequired[bool]
    title: str
    description: NotRequired[str]
    suits: NotRequired[Literal["optical", "pan", "radar", "dates", "training", "test"] | None]


class SplitTable(TypedDict):
    notes: list[str]
    type: Literal["split"]
    test_ids: list[int]
    classes: list[ClassSplit]


class StacItem(TypedDict):
    id: str
    date: str | None
    cloud_percent: float | None
    bbox: list[float] | None


class StacItems(TypedDict):
    items: list[StacItem]


class Step(TypedDict):
    id: str
    op: str
    inputs: NotRequired[dict[str, str | list[str]]]
    params: NotRequired[dict[str, Any]]


class Stratum(TypedDict):
    code: int
    name: str
    pixels: int
    area_ha: float
    points: int


class Stretch(TypedDict):
    low: list[float]
    high: list[float]


class SuggestionsPlace(TypedDict):
    longitude: float
    latitude: float
    row: int
    column: int
    uncertainty: float
    between: list[str]


class Template(TypedDict):
    name: str
    title: str
    summary: str
    description: str
    study: str
    slots: dict[str, Slot]
    parameters: dict[str, Any]
    recipe: Recipe | None
    guesses: dict[str, list[Binding]]


class TextureCombination(TypedDict):
    textures: list[int]
    transformed_divergence: float
    score: float


class TextureRanking(TypedDict):
    notes: list[str]
    type: Literal["texture_ranking"]
    candidates: int
    baseline: float | None
    textures: list[RankedTexture]
    combinations: list[TextureCombination]


class ThresholdStep(TypedDict):
    formula: NotRequired[str]
    among: NotRequired[Literal["unassigned", "selected", "mixed"]]
    low: NotRequired[float | None]
    high: NotRequired[float | None]
    label: NotRequired[str]
    kind: Literal["threshold"]
    layer: NotRequired[str]


class TidalMismatch(TypedDict):
    notes: list[str]
    type: Literal["tidal_mismatch"]
    scenes: list[TidalRow]
    ensemble: TidalRow


class TidalRow(TypedDict):
    name: str
    dropped_from_training: int
    test_pixels: int
    mismatched: int
    accuracy: float | None
    matched_accuracy: float | None


class TileJson(TypedDict):
    low: list[float]
    high: list[float]
    tilejson: Literal["3.0.0"]
    tiles: list[str]
    bounds: list[float]
    minzoom: int
    maxzoom: int
    native_zoom: int
    bands: list[int]


class TimeSignature(TypedDict):
    code: int
    name: str
    colour: str
    plots: list[int]
    median: list[float | None]
    lower_quartile: list[float | None]
    upper_quartile: list[float | None]
    minimum: float
    maximum: float
    mean: float
    amplitude: float


class TimeSignatureTable(TypedDict):
    notes: list[str]
    type: Literal["time_signatures"]
    quantity: str
    dates: list[str]
    clear_shares: list[float]
    classes: list[TimeSignature]
    best_dates: list[BestDate]


class Token(TypedDict):
    id: int
    name: str
    created_at: str
    expires_at: str


class TrainedClass(TypedDict):
    name: str
    colour: str
    pixels: int
    categories: NotRequired[int | None]
    support_vectors: NotRequired[int | None]


class TransitionRule(TypedDict):
    earlier: str
    later: str
    change: Literal["earlier", "later"]
    to: str


class TreeRuleOutput(TypedDict):
    test: str
    yes: NotRequired[TreeRuleOutput | str | None]
    no: NotRequired[TreeRuleOutput | str | None]


class Tried(TypedDict):
    features: str
    classifier: str
    smoothing: str
    overall_accuracy: float | None
    allowed: bool


class Upload(TypedDict):
    id: int
    filename: str
    size: int
    received: int


class User(TypedDict):
    id: int
    name: str
    is_admin: bool


class WorkerStatus(TypedDict):
    name: str
    queues: list[str]
    concurrency: int
    running: int
    last_seen: str
    silent: bool


class Workload(TypedDict):
    user_id: int
    name: str
    assigned: int
    done: int


class ZoneArea(TypedDict):
    name: str
    areas_ha: list[float]
    total_ha: float
    whole: bool


class ZoneAreas(TypedDict):
    notes: list[str]
    type: Literal["zone_areas"]
    classes: list[str]
    colours: list[str]
    zones: list[ZoneArea]


class ZoneEstimate(TypedDict):
    name: str
    total_ha: float
    areas: list[AreaInZone]


class ZoneEstimates(TypedDict):
    notes: list[str]
    type: Literal["zone_estimates"]
    basis: Literal["design_based"]
    explanation: str
    zones: list[ZoneEstimate]
