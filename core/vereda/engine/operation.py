"""A method is declared once. REST, the forms, the command line and the reference read that."""

import inspect
from abc import abstractmethod
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from vereda.engine.bands import Frozen
from vereda.engine.raster import Raster
from vereda.engine.reference import ReferenceSample
from vereda.engine.samples import Samples, Shapes
from vereda.engine.values import Model, Table

Kind = Literal["image", "map", "segments", "samples", "shapes", "reference", "model", "table"]
Image = Annotated[Raster, "image"]
ClassMap = Annotated[Raster, "map"]
Segments = Annotated[Raster, "segments"]
Value = Raster | Shapes | ReferenceSample | Model | Table
RASTER_KINDS = ("image", "map", "segments")
_KIND_OF_CLASS: dict[type, Kind] = {
    Samples: "samples",
    Shapes: "shapes",
    ReferenceSample: "reference",
    Model: "model",
    Table: "table",
}


class Port(Frozen):
    """One input of an operation."""

    kind: Kind
    many: bool = False
    optional: bool = False

    def accepts(self, kind: Kind) -> bool:
        widens = {"image": RASTER_KINDS, "shapes": ("samples",)}
        return kind == self.kind or kind in widens.get(self.kind, ())


class OperationInfo(BaseModel):
    name: str
    title: str
    summary: str
    description: str
    group: str
    inputs: dict[str, Port]
    output: Kind
    parameters: dict[str, Any]


class Operation(Frozen):
    """The fields are the parameters; the annotations of `run` are the inputs and the output.

    A subclass with a `name`, in any module of the method packages, is registered by being there.
    Its docstring is its help: one line of summary, then the details and the source.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when the output changes, so that stored results are not reused."""

    @abstractmethod
    def run(self, *args: Any, **kwargs: Any) -> Value:
        """Take a `Context`, then the inputs by name.

        An operation that returns a raster returns at once, usually with `local`, and gets whatever
        needs the whole scene through `context.fit` or `context.keep`.
        """

    @classmethod
    def ports(cls) -> dict[str, Port]:
        return {
            name: _port(hint)
            for name, hint in _hints(cls).items()
            if name not in ("context", "return")
        }

    @classmethod
    def output_kind(cls) -> Kind:
        return _port(cls.output_type()).kind

    @classmethod
    def output_type(cls) -> Any:
        return _hints(cls)["return"]

    @classmethod
    def describe(cls) -> OperationInfo:
        summary, _, details = inspect.cleandoc(cls.__doc__ or "").partition("\n\n")
        paragraphs = [" ".join(paragraph.split()) for paragraph in details.split("\n\n")]
        return OperationInfo(
            name=cls.name,
            title=cls.title,
            summary=" ".join(summary.split()),
            description="\n\n".join(paragraphs),
            group=cls.__module__.split(".")[1],
            inputs=cls.ports(),
            output=cls.output_kind(),
            parameters=cls.model_json_schema(),
        )


@cache
def _hints(operation: type[Operation]) -> dict[str, Any]:
    return get_type_hints(operation.run, include_extras=True)


def _port(hint: Any) -> Port:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        (present,) = (argument for argument in arguments if argument is not NoneType)
        return _port(present).model_copy(update={"optional": True})
    if origin is list:
        return _port(arguments[0]).model_copy(update={"many": True})
    if origin is Annotated:
        return Port(kind=arguments[1])
    return Port(kind=next(kind for base, kind in _KIND_OF_CLASS.items() if issubclass(hint, base)))
