import json
from itertools import takewhile
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

from typer import Argument, Option, echo

from vereda.cli.options import Cog, Folder, SaveRecipe, parsed, paths_by_name
from vereda.cli.sample_files import SampleReader, reads_samples
from vereda.cli.terminal import print_notes, print_rows, refuse_overwriting, working

if TYPE_CHECKING:
    from vereda.engine import Table
    from vereda.workflows.templates import Template

_COLUMNS_SHOWN = 6


def templates(
    name: Annotated[str | None, Argument(help="Show this one's inputs and parameters.")] = None,
    as_json: Annotated[bool, Option("--json", help="Include inputs and parameters.")] = False,
) -> None:
    """List the published studies that `vereda template` runs.

    \b
    Example:
      vereda templates urban-rural
    """
    from vereda.workflows import templates as studies

    chosen = [studies.find_template(name)] if name else studies.templates().values()
    described = [template.describe() for template in chosen]
    if as_json:
        echo(json.dumps([info.model_dump(mode="json") for info in described], indent=1))
        return
    for info in described:
        echo(f"{info.name:<22}{info.summary}")
    if name:
        echo(f"\n{info.description}\nAfter {info.study}.\n\nInputs:")
        for slot_name, slot in info.slots.items():
            traits = [slot.title, *["optional"] * slot.optional, *["one or more"] * slot.many]
            echo(f"  {slot_name:<20}{', '.join(traits)}. {slot.description}".rstrip())
        echo("\nParameters:")
        for field, schema in info.parameters["properties"].items():
            echo(
                f"  {field}={json.dumps(schema.get('default'))}\n      {schema.get('description')}"
            )


@reads_samples
def template(
    reader: SampleReader,
    name: Annotated[str, Argument(help="One of those that `vereda templates` lists.")],
    output: Folder,
    bindings: Annotated[
        list[str] | None,
        Option(
            "--input",
            metavar="NAME=PATH",
            help="Repeat a name to add scenes where it takes several, or else to stack band files.",
        ),
    ] = None,
    param: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Write a list with commas.")
    ] = None,
    save_recipe: SaveRecipe = None,
    cog: Cog = False,
) -> None:
    """Run a published study on your files, and write its maps and its comparison table.

    \b
    Example:
      vereda template urban-rural --input scene=ms.tif --input pan=pan.tif \\
        --input training=train.gpkg --input test=test.gpkg --param texture_window=15 -o results
    """
    from vereda.engine import Raster
    from vereda.engine.evaluation import output_files, run_recipe
    from vereda.workflows.templates import Given, find_template
    from vereda.workflows.templates.slots import input_names

    study = find_template(name)
    chosen = study.with_params(dict(_parameter(study, text) for text in param or []))
    paths = paths_by_name(bindings)
    groups = {
        slot: [[path] for path in some]
        if slot in study.slots and study.slots[slot].many
        else [some]
        for slot, some in paths.items()
    }
    names = input_names(study.slots, groups)
    opened = reader.inputs(
        {
            name: (study.slots[slot].kind, files)
            for slot, some in groups.items()
            for name, files in zip(names[slot], some, strict=True)
        }
    )
    filled = {slot: [opened[name] for name in names[slot]] for slot in groups}
    given = {
        slot: [
            Given(files[0].name, value.bands if isinstance(value, Raster) else ())
            for files, value in zip(groups[slot], values, strict=True)
        ]
        for slot, values in filled.items()
    }
    workflow = chosen.build(given)
    files = output_files(workflow.recipe, output)
    read = [path for some in paths.values() for path in some]
    closing = workflow.recipe.by_id[workflow.recipe.outputs[0]]
    spreadsheet = output / f"{closing.id}.csv"
    refuse_overwriting([*files.values(), spreadsheet, save_recipe], read)
    with working() as context:
        notes = run_recipe(workflow.recipe, workflow.bind(filled), files, context, cog)
    if save_recipe is not None:
        save_recipe.write_text(workflow.recipe.model_dump_json(indent=1), encoding="utf-8")
    table: Table = closing.operation.output_type().model_validate_json(
        files[closing.id].read_bytes()
    )
    table.notes = (*workflow.notes, *table.notes)
    files[closing.id].write_text(table.model_dump_json(indent=1), encoding="utf-8")
    spreadsheet.write_bytes(table.to_csv())
    print_notes([*workflow.notes, *notes])
    print_rows([row[:_COLUMNS_SHOWN] for row in takewhile(bool, table.rows())])
    echo(
        f"\nWritten to {output}: {', '.join(path.name for path in [spreadsheet, *files.values()])}"
    )


def _parameter(study: "type[Template]", text: str) -> tuple[str, Any]:
    name, _, written = text.partition("=")
    declared = study.model_fields.get(name)
    types = (declared.annotation, *get_args(declared.annotation)) if declared else ()
    if tuple in map(get_origin, types) and not written.startswith("["):
        return name, [item.strip() for item in written.split(",") if item.strip()]
    return name, parsed(written or "null")
