"""Label clusters: by the signatures of clusters that were labelled before, or by samples."""

from typing import get_args

import numpy as np
from pydantic import Field

from vereda.classify.cluster_rounds import ClusterNumbers, Clusters, ClusterSignatures, as_clusters
from vereda.classify.working_map import MIXED, laid_over
from vereda.engine import Array, ClassMap, Context, Image, Operation, Samples, Table, Window
from vereda.engine.bands import Frozen, Role
from vereda.engine.footprints import Footprints
from vereda.errors import UnsuitableInput, counted, listing

CHECK_LABELS = "These labels were carried over from other clusters. Check them against the image."
_SAME = 1e-4  # standard deviations: rounding, and no more


def _distances(these: Array, those: Array) -> Array:
    """(these, those): the root mean square difference over the bands."""
    return np.array([np.sqrt(((those - row) ** 2).mean(axis=1)) for row in these])


def _band_order(old: tuple[str, ...], new: tuple[str, ...]) -> list[int]:
    """Where each labelled band is now: by role or name or, unless roles differ, by place."""
    if old != new and len(set(old)) == len(old) and all(new.count(band) == 1 for band in old):
        return [new.index(band) for band in old]
    roles = set(get_args(Role))
    if len(old) != len(new) or any(
        a != b and {a, b} <= roles for a, b in zip(old, new, strict=True)
    ):
        raise UnsuitableInput(
            f"The clusters were labelled in the bands {listing(old, 12)}, and this image has "
            f"{listing(new, 12)}. Set its bands' roles, or cluster and label it anew."
        )
    return list(range(len(old)))


def carry_labels(old: ClusterSignatures, found: Clusters, reach: float) -> Clusters:
    """Give each cluster the label of the nearest old signature, if that is within `reach`.

    Two dates may differ in radiometry, which comparing each with its own scene's mean and spread
    removes, or in what covers the ground, which that would distort. The closer match is taken.
    """
    new = found.signatures
    if not new.clusters or not any(old.labels):
        return found
    order = _band_order(old.bands, new.bands)
    known = (old.means - old.scene_mean) / old.scene_spread
    as_measured = (new.means[:, order] - old.scene_mean) / old.scene_spread
    relative = ((new.means - new.scene_mean) / new.scene_spread)[:, order]
    ways = {
        "as measured": _distances(as_measured, known),
        "relative to each scene's mean and spread": _distances(relative, known),
    }
    way = min(ways, key=lambda name: round(ways[name].min(axis=1) @ found.shares, 6))
    nearest, distance = ways[way].argmin(axis=1), ways[way].min(axis=1)
    far, old_labels = distance > reach, old.labels
    labels = [None if beyond else old_labels[n] for n, beyond in zip(nearest, far, strict=True)]
    carried = bool(ways["as measured"].min(axis=1).max() > _SAME)
    notes = [CHECK_LABELS] if carried or old.unchecked else []
    if carried:
        notes.append(f"Each cluster took the label of the nearest labelled signature, {way}.")
    if far.any():
        notes.append(f"Left unlabelled, as unlike any: {counted(int(far.sum()), 'cluster')}.")
    signatures = new.called(labels).model_copy(update={"unchecked": carried or old.unchecked})
    return found.model_copy(update={"signatures": signatures, "notes": tuple(notes)})


class Labelling(Frozen):
    signatures: ClusterSignatures | None = Field(
        default=None, description="Those that find_clusters reported, with labels filled in."
    )
    reach: float = Field(
        default=1,
        gt=0,
        description="A cluster stays unlabelled if it is more standard deviations than this from "
        "every signature.",
    )


class LabelClusters(Labelling, Operation):
    """Label clusters by their signatures, never by their numbers.

    Where the clusters are those that were labelled, each gets its own label. On another date, or
    after an earlier step has changed, each takes that of the nearest signature, and a note asks
    for a check.
    """

    name = "label_clusters"
    title = "Label clusters"

    def run(self, context: Context, clusters: Table) -> Clusters:
        found = as_clusters(clusters)
        return carry_labels(self.signatures, found, self.reach) if self.signatures else found


class LabelClustersBySamples(Operation):
    """Let samples stand in for the analyst: label each cluster by those that lie in it."""

    name = "label_clusters_by_samples"
    title = "Label clusters by samples"

    purity: float = Field(
        default=0.9,
        ge=0,
        le=1,
        description="A cluster is (mixed) unless one class has this share of its sampled pixels, "
        "and also if it has none. Give 0 in the last round: a cluster then takes its commonest "
        "class, or that of the sample that looks most like it.",
    )

    def run(
        self, context: Context, map: ClassMap, image: Image, clusters: Table, samples: Samples
    ) -> Clusters:
        found = as_clusters(clusters)
        if not found.shares:
            return found
        codes, kinds = np.unique(samples.legend.map_codes(samples.codes), return_inverse=True)
        numbers = ClusterNumbers().run(context, map, image, found)
        features = laid_over(found.features(image), map)
        footprints = Footprints.of(samples, map.grid)

        def under_samples(window: Window) -> tuple[Array, Array, Array]:
            block, owners = features.read(window), footprints.paint(window, kinds)[0]
            taken = block.valid & (owners >= 0)
            cluster = numbers.read(window).filled(0, np.intp)[0]
            return owners[taken], cluster[taken], block.values[:, taken]

        counts = np.zeros((1 + len(found.shares), len(codes)), np.int64)
        sums, sizes = np.zeros((len(samples), len(features.bands))), np.zeros(len(samples))
        for owners, cluster, values in context.map(under_samples, footprints.windows(256)):
            np.add.at(counts, (cluster, kinds[owners]), 1)
            np.add.at(sums, owners, values.T)
            np.add.at(sizes, owners, 1)
        if not sizes.any():
            raise UnsuitableInput("No sample lies on the image. Check their coordinate system.")
        counts, seen, spread = counts[1:], sizes > 0, found.signatures.scene_spread
        totals, looks = counts.sum(axis=1), sums[seen] / sizes[seen, None]
        nearest = _distances(found.signatures.means / spread, looks / spread).argmin(axis=1)
        likeliest = np.where(totals > 0, counts.argmax(axis=1), kinds[seen][nearest])
        pure = counts.max(axis=1) >= self.purity * totals.clip(1)
        labels = [
            samples.legend[code].name if sure else MIXED
            for code, sure in zip(codes[likeliest], pure, strict=True)
        ]
        note = f"Samples lie in {np.count_nonzero(totals)} of {counted(len(totals), 'cluster')}."
        return found.model_copy(
            update={
                "signatures": found.signatures.called(labels),
                "training_digest": samples.place_digest,
                "notes": (note,),
            }
        )
