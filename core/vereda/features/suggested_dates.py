from vereda.engine import Context, Image, Operation
from vereda.errors import UnsuitableInput, listing
from vereda.features.dated_stack import SelectDates
from vereda.features.series import all_series, one_series
from vereda.features.time_signatures import TimeSignatureTable


class SuggestedDates(Operation):
    """Keep the dates that a table of time signatures suggests, with their cloud gaps filled.

    Only the quantity that the signatures follow is kept, such as NDVI. In a recipe, this picks the
    dates anew for each stack.
    """

    name = "suggested_dates"
    title = "Keep the suggested dates"

    def run(self, context: Context, image: Image, signatures: TimeSignatureTable) -> Image:
        if not isinstance(signatures, TimeSignatureTable):
            raise UnsuitableInput("This needs a table of time signatures, and was given another.")
        dates = tuple(best.date for best in signatures.best_dates)
        if not dates:
            raise UnsuitableInput("No date is clear enough to be suggested. Add clearer dates.")
        series = one_series(all_series(image), signatures.quantity)
        kept = SelectDates(dates=dates).run(context, series.raster)
        return kept.described(notes=(f"The dates kept are {listing(dates, 24)}.", *kept.notes))
