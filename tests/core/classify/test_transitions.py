from datetime import date

import pytest
from pydantic import ValidationError

from tests.support.rasters import map_of
from vereda.classify.transitions import CorrectTransitions, CountCorrections, default_rules
from vereda.engine import Acquisition, Context, Legend
from vereda.errors import UnsuitableInput

NAMES = {"F": "Forest", "R": "Regenerating", "A": "Agro-pasture", "I": "Impervious"}


def dated(year, letters):
    """Each map has codes of its own, since only its own classes are numbered."""
    legend = Legend().including(NAMES[letter] for letter in letters if letter != "-")
    codes = [legend.find(NAMES[letter]).code if letter != "-" else 0 for letter in letters]
    return map_of([codes], legend).described(
        acquisition=Acquisition(date=year and date(year, 7, 1))
    )


def corrected(maps, rules=None):
    found = []
    for which in range(1, len(maps) + 1):
        made = CorrectTransitions(rules=rules, which=which).run(Context(), maps)
        codes = made.read().filled(0).ravel()
        found.append("".join(made.info.legend[code].name[0] if code else "-" for code in codes))
    counts = CountCorrections(rules=rules).run(Context(), maps)
    return found, [effect.pixels for effect in counts.effects]


def rule(earlier, later, change, to):
    return {"earlier": NAMES[earlier], "later": NAMES[later], "change": change, "to": NAMES[to]}


def test_the_default_rules():
    maps = [dated(2002, "AARIF-A"), dated(2005, "FFFAAF-")]
    assert corrected(maps) == (["AARAF-A", "RRRAAF-"], [2, 1, 1])
    assert default_rules(["Forest", "NonForest"]) == []


def test_pairs_go_in_date_order_and_see_the_pair_before():
    maps = [dated(2008, "FF"), dated(2002, "AR"), dated(2005, "FR")]
    assert corrected(maps) == (["RR", "AR", "RR"], [1, 0, 0, 2])


def test_the_rules_of_one_pair_do_not_feed_each_other():
    rules = [rule(*"AF", "later", "I"), rule(*"AI", "later", "R"), rule(*"AF", "earlier", "F")]
    assert corrected([dated(None, "AA"), dated(None, "FI")], rules) == (["FA", "IR"], [1, 1, 1])


def test_rules_that_conflict_or_name_no_class_are_refused():
    with pytest.raises(ValidationError, match="remove one"):
        CorrectTransitions(rules=[rule(*"AF", "later", "R"), rule(*"AF", "later", "A")])
    with pytest.raises(UnsuitableInput, match="No map has the class Impervious"):
        corrected([dated(2002, "A"), dated(2005, "F")], [rule(*"IF", "later", "A")])
