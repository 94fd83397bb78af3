"""Reference samples labelled from a known truth, and maps with errors to find."""

import numpy as np
from scipy.ndimage import gaussian_filter

from vereda.assess.design import DesignOptions
from vereda.assess.drawing import draw_sample
from vereda.engine import ArrayRaster, Context


def labelled_from(truth, sample):
    return sample.with_labels(truth.values[0, sample.rows, sample.columns].tolist())


def labelled_sample(class_map, truth, **options):
    options = DesignOptions(**{"seed": 0} | options)
    return labelled_from(truth, draw_sample(class_map, options, context=Context(threads=1)))


def with_errors(truth, seed=0, share=0.15):
    """The truth with small patches of a wrong class, which favours the first classes."""
    random, codes = np.random.default_rng(seed), truth.values[0]
    noise = gaussian_filter(random.normal(size=codes.shape), 1)
    wrong = (noise > np.quantile(noise, 1 - share)) & (codes > 0)
    classes = truth.info.legend.codes
    chances = np.arange(len(classes), 0, -1)
    others = random.choice(classes, codes.shape, p=chances / chances.sum())
    return ArrayRaster(np.where(wrong, others, codes).astype(codes.dtype), truth.info)
