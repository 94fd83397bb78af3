"""What each kind of job is asked to do. The worker has a handler for each."""

from typing import Any, ClassVar

from pydantic import Field

from vereda_server.fields import Incoming
from vereda_server.jobs.broker import Queue
from vereda_server.plans import Plan


class JobRequest(Incoming):
    kind: ClassVar[str]

    @property
    def queue(self) -> Queue:
        return "long"

    @property
    def takes_space(self) -> bool:
        """If not, it may run in a project that is past its storage quota."""
        return True


class LightRequest(JobRequest):
    """It adds only records, or a file to download, which is kept for a day at most."""

    @property
    def takes_space(self) -> bool:
        return False


class RunPlan(JobRequest):
    kind = "recipe"

    plan: Plan
    live: bool = False
    parent_id: int | None = None
    auto: dict[str, Any] | None = None
    """Auto's parameters, if it is to choose how the plan's classification is made."""
    notes: list[str] = Field(default_factory=list)
    """For the `closing` output, or else the map, or else the first. They go before its own."""
    closing: str | None = None
    """The output that a template ends in. It belongs to none of the maps."""
    titles: dict[str, str] = Field(default_factory=dict)
    """What to call outputs, by step. The others are named after the job."""
    background: bool = False
    """A live job that can wait. The review queue's workers yield the processor to previews."""

    @property
    def queue(self) -> Queue:
        return "review" if self.background else "quick" if self.live else "long"

    @property
    def takes_space(self) -> bool:
        """Tables about a map that is already there, such as its accuracy, take next to none."""
        recipe = self.plan.recipe
        kinds = {recipe.by_id[name].operation.output_kind() for name in recipe.outputs}
        return self.parent_id is None or kinds != {"table"}


class RunPart(JobRequest):
    """A whole step of a split job, or some blocks of its raster, or some of its cells."""

    kind = "part"

    plan: Plan
    step: str
    blocks: list[int] = Field(default_factory=list)
    cells: list[int] = Field(default_factory=list)
    cells_key: str = ""
    from_blocks: bool = False
    """Whether it writes the file, or counts the areas, of a raster that earlier parts computed."""

    @property
    def size(self) -> int:
        return len(self.blocks or self.cells) or 1
