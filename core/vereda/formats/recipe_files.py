"""Recipes as files, in whatever encoding an editor or a shell saved them."""

from pathlib import Path

from vereda.engine.recipe import Recipe
from vereda.errors import InvalidRecipe, NeedsChoice
from vereda.formats.text import decode

_MAX_BYTES = 10 << 20


def read_recipe(path: Path) -> Recipe:
    if path.stat().st_size > _MAX_BYTES:
        raise InvalidRecipe(f"{path.name} is over 10 MB, so it is no recipe. Choose a .json file.")
    content = path.read_bytes()
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        try:
            text = decode(content, path.name)[0]
        except NeedsChoice as error:
            raise InvalidRecipe(
                f"{path.name} is not text. Choose a recipe's .json file."
            ) from error
    return Recipe.parse(text)
