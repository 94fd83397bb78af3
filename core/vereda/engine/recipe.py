"""A recipe is an ordered list of steps, each naming earlier steps or the recipe's inputs."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, ValidationError

from vereda.engine.bands import Frozen
from vereda.engine.context import digest
from vereda.engine.operation import Kind, Operation, Port
from vereda.engine.registry import find_operation
from vereda.errors import InvalidRecipe, explain, listing

MAX_STEPS = 500
MAX_DEPTH = 50
# A step's id becomes a file name.
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=80)]


class Step(Frozen):
    id: Name
    op: str = Field(max_length=80)
    inputs: dict[str, Name | list[Name]] = Field(default_factory=dict)
    params: dict[str, Any] = Field(default_factory=dict)

    @cached_property
    def operation(self) -> Operation:
        try:
            return find_operation(self.op).model_validate(self.params)
        except ValidationError as error:
            known = listing(find_operation(self.op).model_fields, 30) or "no parameters"
            raise InvalidRecipe(
                f"Step '{self.id}' has a wrong parameter: {explain(error.errors())}. "
                f"{self.op} takes {known}."
            ) from error

    def sources(self, port: str) -> list[str]:
        named = self.inputs.get(port, [])
        return [named] if isinstance(named, str) else named

    def renamed(self, names: Mapping[str, str]) -> "Step":
        """With its id and its inputs' names changed, where `names` has them."""
        inputs = {
            port: names.get(given, given)
            if isinstance(given, str)
            else [names.get(name, name) for name in given]
            for port, given in self.inputs.items()
        }
        return Step(id=names.get(self.id, self.id), op=self.op, inputs=inputs, params=self.params)

    def links(self) -> Iterator[tuple[Port, str]]:
        """Each input with the name that it reads."""
        ports = self.operation.ports()
        if unknown := self.inputs.keys() - ports.keys():
            raise InvalidRecipe(
                f"Step '{self.id}' has no input {listing(sorted(unknown))}. "
                f"{self.op} takes {listing(ports)}."
            )
        for name, port in ports.items():
            sources = self.sources(name)
            if not sources and not port.optional:
                raise InvalidRecipe(f"Step '{self.id}' needs its input '{name}'.")
            if len(sources) > 1 and not port.many:
                raise InvalidRecipe(
                    f"Input '{name}' of step '{self.id}' takes one name, not a list."
                )
            yield from ((port, source) for source in sources)


class Recipe(Frozen):
    version: Literal[1] = 1
    steps: tuple[Step, ...] = Field(min_length=1, max_length=MAX_STEPS)
    outputs: tuple[Name, ...] = Field(min_length=1, max_length=MAX_STEPS)

    @classmethod
    def parse(cls, text: str) -> "Recipe":
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise InvalidRecipe(f"The recipe is not valid: {explain(error.errors())}.") from error

    @cached_property
    def by_id(self) -> dict[str, Step]:
        return {step.id: step for step in self.steps}

    def input_kinds(self) -> dict[str, Kind]:
        """Check the recipe, and say what each of its inputs must be."""
        wanted: dict[str, Kind] = {}
        depths: dict[str, int] = {}
        for step in self.steps:
            if step.id.casefold() in map(str.casefold, depths):
                raise InvalidRecipe(f"Two steps are called '{step.id}'. Rename one.")
            for port, source in step.links():
                if source in depths:
                    kind = self.by_id[source].operation.output_kind()
                elif source in self.by_id:
                    raise InvalidRecipe(
                        f"Step '{step.id}' reads '{source}', which must come first."
                    )
                elif source not in wanted or Port(kind=wanted[source]).accepts(port.kind):
                    kind = wanted[source] = port.kind
                else:
                    kind = wanted[source]
                if not port.accepts(kind):
                    raise InvalidRecipe(
                        f"Step '{step.id}' needs '{source}' to be of kind {port.kind}, not {kind}."
                    )
            depths[step.id] = 1 + max((depths.get(name, 0) for _, name in step.links()), default=0)
            if depths[step.id] > MAX_DEPTH:
                raise InvalidRecipe(f"A chain of steps may be at most {MAX_DEPTH} long.")
        if missing := [name for name in self.outputs if name not in depths]:
            raise InvalidRecipe(f"No step makes the output {listing(missing)}.")
        return wanted

    def check_inputs(self, names: Iterable[str]) -> dict[str, Kind]:
        """`input_kinds`, after checking that these are exactly the inputs."""
        kinds, given = self.input_kinds(), set(names)
        if missing := kinds.keys() - given:
            raise InvalidRecipe(f"The recipe needs the input {listing(sorted(missing))}.")
        if unknown := given - kinds.keys():
            raise InvalidRecipe(
                f"The recipe has no input {listing(sorted(unknown))}. It takes {listing(kinds)}."
            )
        return kinds

    def keys(self, input_keys: Mapping[str, str]) -> dict[str, str]:
        """The key of each input and step. Equal keys stand for equal content.

        A step whose key is given with the inputs' keeps it.
        """
        keys = dict(input_keys)
        for step in (step for step in self.steps if step.id not in input_keys):
            operation = step.operation
            sources = {port: [keys[name] for name in step.sources(port)] for port in step.inputs}
            parameters = operation.model_dump(mode="json")
            keys[step.id] = digest(step.op, operation.version, parameters, sources)
        return keys

    def lineage(self, *step_ids: str) -> list[str]:
        """These steps and all the steps and inputs that they depend on, earliest first."""
        needed = set(step_ids)
        for step in reversed(self.steps):
            if step.id in needed:
                needed.update(source for _, source in step.links())
        inputs = sorted(needed - self.by_id.keys())
        return inputs + [step.id for step in self.steps if step.id in needed]

    def up_to(self, step_id: str) -> "Recipe":
        """The smallest recipe that makes this step, with every default written out."""
        steps = (self.by_id[name] for name in self.lineage(step_id) if name in self.by_id)
        spelt_out = tuple(
            Step(id=s.id, op=s.op, inputs=s.inputs, params=s.operation.model_dump(mode="json"))
            for s in steps
        )
        return Recipe(steps=spelt_out, outputs=(step_id,))
