"""Correct the maps of several dates by a table of changes that cannot happen."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, field_validator

from vereda.assess.legends import legend_of
from vereda.classify.maps import redrawn
from vereda.classify.working_map import laid_over
from vereda.engine import (
    Array,
    Block,
    ClassMap,
    Context,
    Legend,
    Operation,
    Raster,
    Table,
    Window,
    local,
)
from vereda.engine.bands import Frozen
from vereda.engine.legend import MAX_CODE, ClassName, name_key
from vereda.engine.values import Cell
from vereda.errors import UnsuitableInput, listing

# How the names of the classes in the default rules may begin.
_FOREST = ("forest", "primary", "mature forest", "floresta", "bosque")
_REGENERATING = ("regenerat", "regrowth", "secondary", "succession", "capoeira")
_FARMED = ("agro", "agricultur", "pasture", "crop", "pastagem")
_IMPERVIOUS = ("impervious", "urban", "built", "developed")


class TransitionRule(Frozen):
    earlier: ClassName
    later: ClassName
    change: Literal["earlier", "later"] = Field(description="Which date is taken to be wrong.")
    to: ClassName


def default_rules(names: Iterable[str]) -> list[TransitionRule]:
    """Forest does not grow back between two dates, and paved ground does not return to farming."""
    known = list({name_key(name): name for name in names}.values())
    forest, regenerating, farmed, impervious = (
        [name for name in known if name_key(name).startswith(words)]
        for words in (_FOREST, _REGENERATING, _FARMED, _IMPERVIOUS)
    )
    regrown = [
        TransitionRule(
            earlier=old, later=new, change="later", to=old if old in regenerating else to
        )
        for to in regenerating[:1]
        for old in farmed + regenerating
        for new in forest
    ]
    return regrown + [
        TransitionRule(earlier=old, later=new, change="earlier", to=new)
        for old in impervious
        for new in farmed
    ]


class TransitionTable(Frozen):
    rules: tuple[TransitionRule, ...] | None = Field(
        default=None,
        max_length=1000,
        description="For an earlier and a later class: which date changes, and to what. By "
        "default, farmed or regenerating land that turns to forest is regenerating, and impervious "
        "land that turns to farmed land was farmed.",
    )

    @field_validator("rules")
    @classmethod
    def _one_each(
        cls, rules: tuple[TransitionRule, ...] | None
    ) -> tuple[TransitionRule, ...] | None:
        seen = set()
        for rule in rules or ():
            if (case := (name_key(rule.earlier), name_key(rule.later), rule.change)) in seen:
                raise ValueError(
                    f"two rules change the {rule.change} date where {rule.earlier} is followed by "
                    f"{rule.later}: remove one"
                )
            seen.add(case)
        return rules


class _Series:
    """Maps on one grid, with their classes matched by name and numbered from 1."""

    def __init__(self, maps: Sequence[Raster], rules: Sequence[TransitionRule] | None, on: Raster):
        if len(maps) < 2:
            raise UnsuitableInput("Give the maps of at least two dates.")
        legends = [legend_of(one) for one in maps]
        mapped = Legend().including(c.name for legend in legends for c in legend.classes)
        self.rules = _checked(rules, mapped)
        self.classes = mapped.including(rule.to for rule in self.rules)
        self.maps = [laid_over(one.select([1]), on) for one in maps]
        self.dates = [one.info.acquisition.date for one in maps]
        self.dated = None not in self.dates and len(set(self.dates)) == len(maps)
        order = sorted(range(len(maps)), key=lambda n: str(self.dates[n]) if self.dated else "")
        self.pairs = list(pairwise(order))
        self._numbers = np.zeros((len(maps), MAX_CODE + 2), np.uint16)
        for numbers, legend in zip(self._numbers, legends, strict=True):
            numbers[legend.codes] = [self.number(entry.name) for entry in legend.classes]
        # For each date of a pair: which rule, from 1, changes it for each two classes.
        self._rule_for = np.zeros((2, *[len(self.classes.classes) + 1] * 2), np.uint16)
        for n, rule in enumerate(self.rules, 1):
            side = int(rule.change == "later")
            self._rule_for[side, self.number(rule.earlier), self.number(rule.later)] = n
        self._targets = np.array([0, *(self.number(rule.to) for rule in self.rules)], np.uint16)

    def number(self, name: str) -> int:
        entry = self.classes.find(name)
        return entry.code if entry else 0

    @property
    def notes(self) -> tuple[str, ...]:
        given = "Not every map has a date of its own, so they were taken in the order given."
        return () if self.dated else (given,)

    def correct(self, blocks: Sequence[Block]) -> tuple[list[Array], Array]:
        """Each date's classes, and the pixels changed by (pair, rule)."""
        dates = [
            numbers.take(block.filled(MAX_CODE + 1, np.uint16)[0])
            for numbers, block in zip(self._numbers, blocks, strict=True)
        ]
        counts = np.zeros((len(self.pairs), len(self._targets)), np.int64)
        for count, pair in zip(counts, self.pairs, strict=True):
            applying = self._rule_for[:, dates[pair[0]], dates[pair[1]]]  # before either changes
            for date, rules in zip(pair, applying, strict=True):
                changed = (rules > 0) & (self._targets[rules] != dates[date])
                dates[date][changed] = self._targets[rules[changed]]
                count += np.bincount(rules[changed], minlength=len(count))
        return dates, counts[:, 1:]


def _checked(rules: Sequence[TransitionRule] | None, mapped: Legend) -> Sequence[TransitionRule]:
    names = [entry.name for entry in mapped.classes]
    chosen = default_rules(names) if rules is None else rules
    if not chosen:
        raise UnsuitableInput(f"Give at least one rule for the classes {listing(names, 30)}.")
    made = mapped.including(rule.to for rule in chosen)
    if unknown := {n for rule in chosen for n in (rule.earlier, rule.later) if not made.find(n)}:
        raise UnsuitableInput(
            f"No map has the class {listing(sorted(unknown))}. They have {listing(names, 30)}."
        )
    return chosen


class CorrectTransitions(TransitionTable, Operation):
    """Correct one date's map by a table of changes between dates that cannot happen.

    Pairs of dates are taken in date order, and all the rules for a pair see the maps as they stood
    before it. Classes are matched by name. After Lu et al. (2012).
    """

    name = "correct_transitions"
    title = "Correct by transitions"

    which: int = Field(default=1, ge=1, description="The map to return, from 1, as they are given.")

    def run(self, context: Context, maps: list[ClassMap]) -> ClassMap:
        if self.which > len(maps):
            raise UnsuitableInput(f"There is no map {self.which}. Choose from 1 to {len(maps)}.")
        place = self.which - 1
        own = maps[place].select([1])
        series = _Series(maps, self.rules, own)
        legend = legend_of(own)
        for rule in series.rules:
            if any(pair[rule.change == "later"] == place for pair in series.pairs):
                legend = _with_class(legend, rule.to, maps)
        info = replace(redrawn(own, legend), notes=series.notes)
        codes = np.full(len(series.classes.classes) + 1, info.nodata, info.dtype)
        codes[[series.number(entry.name) for entry in legend.classes]] = legend.codes

        def apply(*blocks: Block) -> Array:
            return codes.take(series.correct(blocks)[0][place])

        return local(apply, *series.maps, info=info, gaps="own")


def _with_class(legend: Legend, name: str, maps: Sequence[Raster]) -> Legend:
    """A class that is new to this map looks as it does on another, if its code is free."""
    for other in () if legend.find(name) else maps:
        if (entry := legend_of(other).find(name)) and not legend.find(entry.code):
            return Legend.of([*legend.classes, entry.model_copy(update={"parent": None})])
    return legend.including([name])


class RuleEffect(BaseModel):
    earlier_map: str
    later_map: str
    rule: TransitionRule
    pixels: int


class Corrections(Table):
    type: Literal["corrections"] = "corrections"
    effects: list[RuleEffect] = Field(description="Each rule, for each pair of dates in turn.")

    def rows(self) -> list[list[Cell]]:
        return [
            ["Earlier map", "Later map", "Earlier class", "Later class", "Changes", "To", "Pixels"],
            *(
                [one.earlier_map, one.later_map, *one.rule.model_dump().values(), one.pixels]
                for one in self.effects
            ),
        ]


class CountCorrections(TransitionTable, Operation):
    """Count the pixels that each rule of correct_transitions changes, on the first map's grid."""

    name = "count_corrections"
    title = "Pixels changed by each rule"

    def run(self, context: Context, maps: list[ClassMap]) -> Corrections:
        series = _Series(maps, self.rules, maps[0])

        def count(window: Window) -> Array:
            return series.correct([one.read(window) for one in series.maps])[1]

        counts = np.sum(list(context.map(count, context.windows(maps[0]))), axis=0)
        names = [str(d) if series.dated else f"Map {n}" for n, d in enumerate(series.dates, 1)]
        effects = [
            RuleEffect(earlier_map=names[a], later_map=names[b], rule=rule, pixels=int(pixels))
            for (a, b), row in zip(series.pairs, counts, strict=True)
            for rule, pixels in zip(series.rules, row, strict=True)
        ]
        return Corrections(effects=effects, notes=series.notes)
