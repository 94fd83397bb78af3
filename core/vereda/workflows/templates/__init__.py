"""Published studies, ready to run. A module here with a `Template` in it is found by itself."""

from vereda.workflows.templates.draft import Draft, Workflow
from vereda.workflows.templates.registry import find_template, templates
from vereda.workflows.templates.slots import TEST, TRAINING, Given, Slot
from vereda.workflows.templates.template import Template, TemplateInfo

__all__ = [
    "TEST",
    "TRAINING",
    "Draft",
    "Given",
    "Slot",
    "Template",
    "TemplateInfo",
    "Workflow",
    "find_template",
    "templates",
]
