"""The legends of published studies. The classes are theirs; the colours and codes are ours."""

from typing import NamedTuple

from vereda.engine import Legend, LegendClass


class LegendPreset(NamedTuple):
    title: str
    source: str
    colours: dict[str, str]
    """By class name, in code order."""
    parents: dict[str, str]
    """The map class of each training sub-class."""

    def added_to(self, legend: Legend) -> Legend:
        """The legend with the classes that it lacks. Those that it has stay as they are."""
        for name, colour in self.colours.items():
            if legend.find(name) is None:
                parent = legend.find(self.parents.get(name, ""))
                entry = LegendClass(
                    code=legend.including([name]).codes[-1],
                    name=name,
                    colour=colour,
                    parent=parent and (parent.parent or parent.code),
                )
                legend = Legend.of([*legend.classes, entry])
        return legend


LEGEND_PRESETS = {
    "urban-rural": LegendPreset(
        "Urban-rural frontier",
        "Lu, Hetrick and Moran 2010",
        {
            "Forest": "#117733",
            "Impervious": "#cc6677",
            "Pasture/grass": "#999933",
            "Water": "#332288",
            "Wetland": "#88ccee",
            "Bare soil": "#ddcc77",
            "Cropped fields": "#aa4499",
            "Upland forest": "#225522",
            "Riverine forest": "#44aa99",
        },
        {"Upland forest": "Forest", "Riverine forest": "Forest"},
    ),
    "cerrado": LegendPreset(
        "Cerrado",
        "Silva et al. 2014",
        {
            "Agriculture": "#aa4499",
            "Water": "#332288",
            "Cerrado": "#999933",
            "Eucalyptus": "#117733",
            "Deciduous forest": "#882255",
            "Other": "#dddddd",
            "Pasture": "#ddcc77",
            "Vereda": "#44aa99",
        },
        {},
    ),
}
