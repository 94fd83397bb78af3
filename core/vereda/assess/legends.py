"""Match the classes of samples with those of a map."""

from dataclasses import replace

import numpy as np

from vereda.engine import Legend, Raster, Samples
from vereda.engine.legend import name_key
from vereda.errors import UnsuitableInput, listing


def legend_of(class_map: Raster) -> Legend:
    if class_map.info.legend is None:
        raise UnsuitableInput("This needs a class map, and was given an image.")
    return class_map.info.legend


def in_map_legend(samples: Samples, legend: Legend) -> tuple[Samples, list[str]]:
    """Recode samples to a map's classes: by name, or by code where a side has no names."""
    # A class that the map shows stays itself, even if it has since been made a sub-class.
    shown = legend.of_map()
    apart = [entry.code for entry in samples.legend.classes if shown.find(entry.name)]
    folded = samples.legend.map_codes(samples.codes)
    own_codes = np.where(np.isin(samples.codes, apart), samples.codes, folded)
    present = [samples.legend[code] for code in np.unique(own_codes)]
    map_named = any(entry.name != str(entry.code) for entry in legend.classes)
    labels: dict[int, int | str] = {
        entry.code: entry.code if entry.name == str(entry.code) else entry.name for entry in present
    }
    strangers = [label for label in labels.values() if legend.find(label) is None]
    if labels and len(strangers) == len(labels):
        raise UnsuitableInput(
            f"The reference has the classes {listing(strangers)}, and the map has "
            f"{listing(entry.name for entry in legend.classes)}. Choose the field that holds the "
            f"map's class {'names' if map_named else 'codes'}."
        )
    notes = []
    if strangers:
        notes.append(f"In the reference but not on the map: {listing(strangers, 20)}.")
    by_code = [legend[n] for n in labels.values() if isinstance(n, int) and legend.find(n)]
    if pairs := [f"{c.code} = {c.name}" for c in by_code if name_key(c.name) != str(c.code)]:
        notes.append(f"The reference's codes were read as the map's: {listing(pairs, 50)}.")
    kept = [c for c in present if c.name in strangers and legend.find(c.code) is None]
    full = Legend.of([*legend.classes, *kept]).including(strangers)
    codes = {code: entry.code for code, label in labels.items() if (entry := full.find(label))}
    recoded = np.array([codes[code] for code in own_codes.tolist()], np.int64)
    return replace(samples, codes=recoded, legend=full), notes
