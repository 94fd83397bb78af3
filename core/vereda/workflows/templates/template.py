"""A study is declared once. The workspace, REST and the command line read that."""

import inspect
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from pydantic import BaseModel, Field, ValidationError

from vereda.engine.bands import Frozen
from vereda.errors import InvalidRecipe, explain, listing
from vereda.workflows.templates.draft import Draft, Workflow
from vereda.workflows.templates.slots import Given, Slot


class TemplateInfo(BaseModel):
    name: str
    title: str
    summary: str
    description: str
    study: str = Field(description="The publication that it follows.")
    slots: dict[str, Slot]
    parameters: dict[str, Any] = Field(description="A JSON Schema.")


class Template(Frozen):
    """The fields are the parameters, and their defaults are the published values.

    The docstring is the help: one line of summary, then the details.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    study: ClassVar[str]
    slots: ClassVar[dict[str, Slot]]

    @abstractmethod
    def write(self, draft: Draft) -> str:
        """Add the steps, `show` the main maps, and return the step of the closing table."""

    def build(self, given: Mapping[str, Sequence[Given]]) -> Workflow:
        draft = Draft(self.slots, given)
        return draft.finished(self.write(draft), self.title)

    @classmethod
    def with_params(cls, params: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(params)
        except ValidationError as error:
            raise InvalidRecipe(
                f"A parameter is wrong: {explain(error.errors())}. "
                f"{cls.name} takes {listing(cls.model_fields, 40)}."
            ) from error

    @classmethod
    def describe(cls) -> TemplateInfo:
        summary, *details = inspect.cleandoc(cls.__doc__ or "").split("\n\n")
        return TemplateInfo(
            name=cls.name,
            title=cls.title,
            summary=" ".join(summary.split()),
            description="\n\n".join(" ".join(paragraph.split()) for paragraph in details),
            study=cls.study,
            slots=cls.slots,
            parameters=cls.model_json_schema(),
        )
