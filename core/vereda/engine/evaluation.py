"""Turn a recipe and its inputs into values."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vereda.engine.context import Context
from vereda.engine.operation import RASTER_KINDS, Value
from vereda.engine.origin import Origin
from vereda.engine.raster import Raster
from vereda.engine.recipe import Recipe, Step
from vereda.engine.samples import Samples
from vereda.engine.store import SUFFIXES, Store, save
from vereda.formats.raster_file import open_own
from vereda.formats.sidecars import write_sidecars


class Evaluation:
    """Each step is evaluated at most once, and only if something asks for it.

    `input_keys` identify the inputs' content. Only a store that outlives the evaluation needs them.
    """

    def __init__(
        self,
        recipe: Recipe,
        inputs: Mapping[str, Value],
        context: Context | None = None,
        store: Store | None = None,
        input_keys: Mapping[str, str] | None = None,
    ) -> None:
        recipe.check_inputs(inputs)
        self.recipe, self._context, self._store = recipe, context or Context(), store
        self.keys = recipe.keys(input_keys or {name: name for name in inputs})
        self._values = {self.keys[name]: value for name, value in inputs.items()}
        self._lasting = store.folder if store and input_keys else None

    def value(self, name: str) -> Value:
        """What a step makes. A raster's pixels are not computed until they are read."""
        return self._evaluate(name, self._context)

    def notes(self, name: str) -> list[str]:
        """All that was assumed, repaired or left out on the way to an evaluated step."""
        values = (self._values.get(self.keys[step]) for step in self.recipe.lineage(name))
        return list(dict.fromkeys(n for value in values if value is not None for n in value.notes))

    def run(self, files: Mapping[str, Path], cog: bool = False) -> None:
        """Evaluate the outputs in order, and write those that `files` names."""
        names = [n for n in self.recipe.lineage(*self.recipe.outputs) if n in self.recipe.by_id]
        efforts = {name: self._effort(name, name in files) for name in names}
        done, total, crew = 0.0, sum(efforts.values()), self._context.crew
        for name, effort in efforts.items():
            title = self.recipe.by_id[name].operation.title
            if crew is not None and len(peers := self._peers(name, names, files)) > 1:
                end = done + sum(efforts[peer] for peer in peers)
                crew.steps(peers, self._context.stage(done / total, end / total, title))
            context = self._context.stage(done / total, (done + effort) / total, title)
            done += effort
            streams = name in files and self._is_raster(name)
            value = self._evaluate(name, context.stage(0, 0.1) if streams else context)
            if name not in files or files[name] == self._kept_at(name):
                continue
            if isinstance(value, Raster):
                value = value.described(notes=tuple(self.notes(name)))
                if crew is not None:
                    value = crew.blocks(name, value, context.stage(0.1, 0.9))
            save(value, files[name], context.stage(0.1 if streams else 1, 1), cog)
            if streams:  # later steps read the file, and do not compute it again
                self._values[self.keys[name]] = open_own(files[name])

    def _peers(self, name: str, names: list[str], files: Mapping[str, Path]) -> list[str]:
        """This model or table, and the later ones of its kind that can be made at the same time."""
        if self._is_raster(name) or self._kept_at(name) is not None:
            return []
        steps, keys, found = self.recipe.by_id, self.keys, dict[str, str]()
        kind, blocked, lazy = steps[name].operation.output_kind(), set[str](), set[str]()
        upstream: dict[str, set[str]] = {}  # the rasters not yet fitted that each step needs
        for later in names[names.index(name) :]:
            if self._kept_at(later) is not None:
                continue
            sources = [keys[source] for _, source in steps[later].links()]
            needs = set[str]().union(*(upstream.get(source, ()) for source in sources))
            if blocked.intersection(sources) or (self._is_raster(later) and later in files):
                blocked.add(keys[later])
            elif self._is_raster(later):
                upstream[keys[later]] = needs | {keys[later]}
            else:
                blocked.add(keys[later])
                # Two workers that shared such a raster would both fit it.
                if steps[later].operation.output_kind() == kind and not needs & lazy:
                    found.setdefault(keys[later], later)
                    lazy |= needs
        return list(found.values())

    def _evaluate(self, name: str, context: Context) -> Value:
        key = self.keys[name]
        if key not in self._values:
            step = self.recipe.by_id[name]
            if self._store is not None and not self._is_raster(name):
                made = step.operation.output_type()
                self._values[key] = self._store.value(key, made, lambda: self._run(step, context))
            elif (path := self._kept_at(name)) is not None:
                self._values[key] = open_own(path)
            else:
                self._values[key] = self._run(step, context)
        if self._lasting and isinstance(value := self._values[key], Raster):
            value.identity = self._lasting, key
        return self._values[key]

    def _run(self, step: Step, context: Context) -> Value:
        inputs: dict[str, Any] = {}
        for name, port in step.operation.ports().items():
            values = [self._evaluate(source, context) for source in step.sources(name)]
            inputs[name] = values if port.many else next(iter(values), None)
        origin = partial(self._origin, step)
        own = replace(context, keeper=self._store, key=self.keys[step.id], origin=origin)
        return step.operation.run(own, **inputs)

    def _origin(self, step: Step, port: str) -> Origin:
        recipe, names = self.recipe, step.sources(port)
        links = [(step.operation.ports()[port], name) for name in names]
        for earlier in recipe.by_id.keys() & recipe.lineage(*names):
            links += recipe.by_id[earlier].links()
        read = [name for into, name in links if into.accepts("samples")]
        given = (self._values[self.keys[name]] for name in read if name not in recipe.by_id)
        return Origin(
            tuple(one for one in given if isinstance(one, Samples)),
            frozenset(self.keys[name] for into, name in links if into.kind == "segments"),
        )

    def _kept_at(self, name: str) -> Path | None:
        if self._store is None:
            return None
        path = self._store.path(self.keys[name], self.recipe.by_id[name].operation.output_kind())
        return path if path.exists() else None

    def _is_raster(self, name: str) -> bool:
        return self.recipe.by_id[name].operation.output_kind() in RASTER_KINDS

    def _effort(self, name: str, written: bool) -> float:
        """A rough share of the time, for the progress bar."""
        if self._is_raster(name):
            return 6 if written else 0.1
        step = self.recipe.by_id[name]
        if step.operation.output_kind() == "model":
            return 3
        return 1 + 6 * len(step.sources("models"))  # a table on many models trains them again


def output_files(recipe: Recipe, folder: Path) -> dict[str, Path]:
    """A file in `folder` for each output, named after its step."""
    kinds = {name: recipe.by_id[name].operation.output_kind() for name in recipe.outputs}
    return {name: folder / (name + SUFFIXES[kind]) for name, kind in kinds.items()}


def run_recipe(
    recipe: Recipe,
    inputs: Mapping[str, Value],
    files: Mapping[str, Path],
    context: Context | None = None,
    cog: bool = False,
) -> list[str]:
    """Write outputs to files, maps with sidecars, and keep nothing else. Returns the notes."""
    with TemporaryDirectory(prefix="vereda-", ignore_cleanup_errors=True) as scratch:
        evaluation = Evaluation(recipe, inputs, context, Store(Path(scratch), lasting=False))
        evaluation.run(files, cog)
        for name, path in files.items():
            if isinstance(made := evaluation.value(name), Raster) and made.info.legend:
                write_sidecars(path, made.info.legend)
        return list(dict.fromkeys(note for name in files for note in evaluation.notes(name)))
