"""Judge fusions by Wald's protocol."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

import numpy as np
from pydantic import BaseModel, Field

from vereda.engine import Context, Image, Raster, Table, Window
from vereda.engine.survey import survey
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput
from vereda.fusion.degrade import degraded, scaled
from vereda.fusion.fuse import FusionSettings, MethodOrNone
from vereda.fusion.methods import Method
from vereda.fusion.pair import Pair
from vereda.fusion.scores import Q_WINDOW_PX, Comparison, Scores, scores

_SQUARE_PX = 128
_ENOUGH_PIXELS, _ENOUGH_SHARP_PIXELS = 300_000, 4_000_000
_LEAST_RATIO = 1.25


class MethodQuality(BaseModel):
    method: MethodOrNone
    synthesis: Scores | None = Field(
        description="Both inputs degraded, then fused, against the image: is the detail right?"
    )
    consistency: Scores = Field(
        description="The fusion degraded again, against the image: are the colours kept?"
    )


class FusionQuality(Table):
    type: Literal["fusion_quality"] = "fusion_quality"
    ratio: float
    methods: list[MethodQuality] = Field(description="Plain resampling comes first.")

    def rows(self) -> list[list[Cell]]:
        names = ("ERGAS", "SAM (degrees)", "Q")
        head = [f"{test} {name}" for test in ("Synthesis", "Consistency") for name in names]
        rows: list[list[Cell]] = [["Method", *head]]
        for row in self.methods:
            synthesis = row.synthesis.model_dump().values() if row.synthesis else [None] * 3
            rows.append([row.method, *synthesis, *row.consistency.model_dump().values()])
        return rows


class JudgeFusion(FusionSettings):
    """Score fusion methods beside plain resampling, by ERGAS, SAM and Q.

    Follows Wald, Ranchin and Mangolini (1997). Synthesis degrades both inputs by the ratio of their
    pixel sizes, fuses them, and compares the result with the image. Consistency degrades the fusion
    and compares that. A large scene is judged on squares scattered over it.
    """

    name = "fusion_quality"
    title = "Compare fusion methods"

    methods: tuple[Method, ...] = Field(
        default=get_args(Method), min_length=1, max_length=5, description="The methods to score."
    )

    def run(self, context: Context, image: Image, sharp: Image) -> FusionQuality:
        pair = self.pair(image, sharp)
        context = replace(context, keeper=None)  # the table is stored, so its fits need not be
        grid, ratio, notes = pair.coarse.grid, pair.ratio, list(pair.notes)

        fusions = self._candidates(pair, context.stage(0, 0.3))
        again = [degraded(fusion, grid, ratio) for fusion in fusions]
        consistency = compare(pair.coarse, again, ratio, context.stage(0.3, 0.6))
        synthesis: Sequence[Scores | None] = [None] * len(fusions)
        if ratio < _LEAST_RATIO:
            notes.append(
                "The two images have pixels of one size, so there is no finer truth to test "
                "against. Consistency shows how far each method moves the spectra."
            )
        else:
            coarser = degraded(pair.coarse, scaled(grid, ratio), ratio)
            reduced = Pair(coarser, degraded(pair.sharp, grid, ratio), pair.resampling)
            estimates = self._candidates(reduced, context.stage(0.6, 0.9))
            synthesis = compare(pair.coarse, estimates, ratio, context.stage(0.9, 1))
        rows = zip(self._scored, synthesis, consistency, strict=True)
        methods = [MethodQuality(method=m, synthesis=s, consistency=c) for m, s, c in rows]
        return FusionQuality(ratio=ratio, methods=methods, notes=tuple(notes))

    @property
    def _scored(self) -> tuple[MethodOrNone, ...]:
        return ("resampling", *self.methods)

    def _candidates(self, pair: Pair, context: Context) -> list[Raster]:
        share = 1 / len(self._scored)
        return [
            self.fused(pair, method, context.stage(n * share, (n + 1) * share))
            for n, method in enumerate(self._scored)
        ]


def compare(
    reference: Raster, estimates: Sequence[Raster], ratio: float, context: Context
) -> list[Scores]:
    """Each estimate's scores, over the pixels that the reference and all of them have."""

    def examine(window: Window) -> tuple[int, list[Comparison]]:
        height, width = window.height, window.width
        wider = window._replace(height=height + Q_WINDOW_PX - 1, width=width + Q_WINDOW_PX - 1)
        blocks = [raster.read(wider) for raster in (reference, *estimates)]
        shared = np.all([block.valid for block in blocks], axis=0)
        truth = np.where(shared, blocks[0].values, np.nan)
        parts = [Comparison.of(truth, block.floats(), height, width) for block in blocks[1:]]
        return int(shared[:height, :width].sum()), parts

    enough = min(_ENOUGH_PIXELS, int(_ENOUGH_SHARP_PIXELS / ratio**2))
    side_px = min(_SQUARE_PX, round(4 * _SQUARE_PX / ratio))
    findings = survey(examine, reference.grid, side_px, enough, context)
    if not findings:
        raise UnsuitableInput(
            "The images share too few valid pixels to be judged. Use more ground."
        )
    return [scores(parts, ratio) for parts in zip(*findings, strict=True)]
