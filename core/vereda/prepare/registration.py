"""Move an image so that it lies on another."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.engine import Array, BandRef, Context, Grid, Image, Operation, Raster, Table
from vereda.engine.bands import Frozen, Role
from vereda.engine.grid import WGS84, Floats
from vereda.engine.values import Cell
from vereda.engine.warp import Resampling, warp
from vereda.errors import UnsuitableInput, counted
from vereda.prepare.phase import match_patches
from vereda.prepare.polynomial import Polynomial, points_needed, rmse

_GOOD_RMSE_PX = 0.5
_ROLES_TO_MATCH: tuple[Role, ...] = ("nir", "red", "pan", "green", "swir1", "vv", "hh")


class ControlPoint(Frozen):
    """One place, as (x, y) where each of the two images shows it."""

    image: tuple[float, float]
    reference: tuple[float, float]


class FittedPoint(BaseModel):
    image: tuple[float, float]
    reference: tuple[float, float]
    dx_px: float
    dy_px: float
    residual_px: float
    left_out_px: float | None


class Registration(Table):
    """How well control points fit, in pixels of the image that is moved."""

    type: Literal["registration"] = "registration"
    order: int
    points: list[FittedPoint]
    shift_px: tuple[float, float]
    """How far right and down the image's content lies, on average, from where it should."""
    rmse_px: float
    left_out_rmse_px: float | None

    def rows(self) -> list[list[Cell]]:
        header: list[Cell] = ["Point", "Image x", "Image y", "Reference x", "Reference y"]
        rows = [[*header, "dx (px)", "dy (px)", "Residual (px)", "Left out (px)"]]
        for number, p in enumerate(self.points, 1):
            errors = (p.dx_px, p.dy_px, p.residual_px, p.left_out_px)
            rows.append([number, *p.image, *p.reference, *errors])
        return [*rows, ["RMSE", *[None] * 6, self.rmse_px, self.left_out_rmse_px]]


class _Fitting(Operation):
    order: int | None = Field(
        default=None,
        ge=0,
        le=3,
        description="The polynomial's order; 0 is a plain shift. By default 1, or 0 if phase "
        "correlation matches too few places.",
    )
    band: BandRef | None = Field(
        default=None, description="The image's band to correlate. By default one that both have."
    )
    reference_band: BandRef | None = Field(
        default=None, description="The reference's band to correlate."
    )
    patch_px: int = Field(
        default=128,
        title="Patch size (pixels)",
        ge=32,
        le=1024,
        description="The side of each patch that is correlated.",
    )
    points: tuple[ControlPoint, ...] = Field(
        default=(),
        max_length=2000,
        description="Control points. With none, they are found by phase correlation.",
    )
    coordinates: Literal["pixels", "map", "lonlat"] = Field(
        default="pixels",
        description="What the points are in: each image's columns and rows, counted from its top "
        "left corner; each image's own CRS; or longitude and latitude.",
    )

    def _fit(
        self, context: Context, image: Raster, reference: Raster
    ) -> tuple[Polynomial, Registration]:
        notes = []
        if self.points:
            seen = self._to_pixels([point.image for point in self.points], image.grid)
            true = self._to_pixels([point.reference for point in self.points], reference.grid)
            order = 1 if self.order is None else self.order
        else:
            found = context.fit("points", lambda: self._correlate(context, image, reference))
            seen, true = np.hsplit(found["points"], 2)
            order = _supported_order(true, self.patch_px) if self.order is None else self.order
        # A shift is added to what the two georeferences say. A polynomial replaces them.
        shifts = seen - _nominal(true, reference.grid, image.grid) if order == 0 else None
        targets = seen if shifts is None else shifts
        if not self.points:
            kept = _consistent(true, targets, order)
            notes.append(f"Phase correlation matched {counted(len(kept), 'place')}.")
            if len(kept) < len(true):
                notes.append(f"It left out {len(true) - len(kept)} more that disagreed with those.")
            seen, true, targets = seen[kept], true[kept], targets[kept]
        fit = Polynomial.fit(true, targets, order)
        return fit, self._report(fit, seen, true, image.grid, reference.grid, notes)

    def _correlate(self, context: Context, image: Raster, reference: Raster) -> dict[str, Array]:
        own, other = ([band.role for band in raster.bands] for raster in (image, reference))
        common = (own.index(role) + 1 for role in _ROLES_TO_MATCH if role in own and role in other)
        moving = image.select([self.band or next(common, 1)])
        role = moving.bands[0].role
        like = other.index(role) + 1 if role and role in other else 1
        fixed = reference.select([self.reference_band or like])
        return {"points": match_patches(moving, fixed, self.patch_px, context)}

    def _to_pixels(self, positions: list[tuple[float, float]], grid: Grid) -> Array:
        pixels = np.array(positions)
        if self.coordinates != "pixels":
            crs = WGS84 if self.coordinates == "lonlat" else grid.crs
            pixels = np.column_stack(grid.to_pixels(pixels[:, 0], pixels[:, 1], crs))
        inside = ((pixels >= -1) & (pixels <= [grid.width + 1, grid.height + 1])).all(axis=1)
        if not inside.all():
            raise UnsuitableInput(
                f"Control point {inside.argmin() + 1} lies outside its image. Move it, or check "
                f"that its coordinates are '{self.coordinates}', with x or longitude first."
            )
        return pixels

    def _from_pixels(self, pixels: Array, grid: Grid) -> Array:
        if self.coordinates == "pixels":
            return pixels
        crs = WGS84 if self.coordinates == "lonlat" else None
        return np.column_stack(grid.to_ground(pixels[:, 0], pixels[:, 1], crs))

    def _report(
        self, fit: Polynomial, seen: Array, true: Array, own: Grid, other: Grid, notes: list[str]
    ) -> Registration:
        fitted, left_out = rmse(fit.residuals), None if fit.left_out is None else rmse(fit.left_out)
        if left_out is None:
            notes.append("There is no point to spare, so the fit is unchecked. Add more points.")
        else:
            notes.append(f"RMSE is {fitted:.2f} pixels, and {left_out:.2f} leaving one point out.")
            if left_out > _GOOD_RMSE_PX:
                notes.append("That is over half a pixel. Check the points with large residuals.")
        images, references = self._from_pixels(seen, own), self._from_pixels(true, other)
        points = [
            FittedPoint(
                image=images[n].tolist(),
                reference=references[n].tolist(),
                dx_px=dx,
                dy_px=dy,
                residual_px=np.hypot(dx, dy),
                left_out_px=None if fit.left_out is None else np.hypot(*fit.left_out[n]),
            )
            for n, (dx, dy) in enumerate(fit.residuals)
        ]
        placed = (own.crs is None) == (other.crs is None)
        shift = (seen - (_nominal(true, other, own) if placed else true)).mean(axis=0)
        return Registration(
            order=fit.order,
            points=points,
            shift_px=shift.tolist(),
            rmse_px=fitted,
            left_out_rmse_px=left_out,
            notes=tuple(notes),
        )


class Register(_Fitting):
    """Move an image onto a reference image, by control points or by phase correlation.

    A least-squares polynomial maps the reference to the image, which is then resampled once.
    Without control points, a grid of patches is matched by phase correlation, to 0.05 pixel. That
    is unreliable over cloud and water, and between radar and optical images. Phase correlation
    is from Kuglin and Hines (1975).
    """

    name = "register"
    title = "Register to a reference image"

    resampling: Resampling = Field(default="nearest", description="How new pixels get values.")
    grid: Literal["reference", "own"] = Field(
        default="reference", description="Take the reference's grid, or keep the image's own."
    )

    def run(self, context: Context, image: Image, reference: Image) -> Image:
        fit, report = self._fit(context, image, reference)
        grid = reference.grid if self.grid == "reference" else image.grid

        def mapping(columns: Floats, rows: Floats) -> tuple[Floats, Floats]:
            true = _nominal(np.stack([columns, rows], axis=-1), grid, reference.grid)
            seen = fit(true) + (_nominal(true, reference.grid, image.grid) if fit.order == 0 else 0)
            return seen[..., 0], seen[..., 1]

        return warp(image, grid, self.resampling, mapping).described(notes=report.notes)


class RegistrationResiduals(_Fitting):
    """List each control point's residual, with the RMSE and the leave-one-out RMSE.

    A fit is perfect when it has only as many points as it needs. Predicting each point from the
    others shows the error to expect elsewhere. Figures are in pixels of the image that is moved.
    """

    name = "registration_residuals"
    title = "Check a registration"

    def run(self, context: Context, image: Image, reference: Image) -> Registration:
        return self._fit(context, image, reference)[1]


def _nominal(positions: Array, origin: Grid, target: Grid) -> Array:
    """Where the georeferences alone would put pixel positions of one grid on another."""
    ground = origin.to_ground(positions[..., 0], positions[..., 1])
    return np.stack(target.to_pixels(*ground, origin.crs), axis=-1)


def _supported_order(true: Array, patch_px: int) -> int:
    """A tilt is measured only from points that are many, and spread in both directions."""
    narrowest = np.linalg.svd(true - true.mean(axis=0), compute_uv=False)[-1] / len(true) ** 0.5
    return int(len(true) >= 6 and narrowest > patch_px / 4)


def _consistent(true: Array, targets: Array, order: int) -> Array:
    """Drop the worst match while it is far worse than the rest, as one on a drifting cloud is."""
    kept = np.arange(len(true))
    while len(kept) > points_needed(order) + 1:
        errors = np.hypot(*Polynomial.fit(true[kept], targets[kept], order).residuals.T)
        if errors.max() < max(_GOOD_RMSE_PX, min(3 * float(np.median(errors)), 2)):
            break
        kept = np.delete(kept, errors.argmax())
    return kept
