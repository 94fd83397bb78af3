from typing import TYPE_CHECKING

from vereda.client.results import Result

if TYPE_CHECKING:
    from vereda.assess.comparison import Comparison


class ComparisonResult(Result):
    @property
    def comparison(self) -> "Comparison":
        """The entries with their accuracies, and the paired tests between them."""
        from vereda.assess.comparison import Comparison

        return Comparison.model_validate(self.table)

    def make_map(self, entry: int) -> Result:
        """The whole map of an entry, counted from 0."""
        return self._made(f"entries/{entry}/map", {})[0]
