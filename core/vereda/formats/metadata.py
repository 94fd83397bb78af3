"""Read vendors' metadata files, which are small and never name anything to fetch."""

import json
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from vereda.errors import LimitExceeded, UnreadableFile

MAX_METADATA_BYTES = 10 * 2**20
Groups = dict[str, dict[str, str]]


def read_xml(path: Path) -> Element:
    try:
        root: Element = ElementTree.fromstring(_content(path), forbid_dtd=True)
    except (ParseError, DefusedXmlException, LookupError) as error:
        raise damaged(path) from error
    return root


def read_mtl(path: Path) -> Groups:
    """The values of a Landsat MTL file by group, from its text, XML or JSON spelling."""
    if path.suffix.lower() == ".xml":
        return {
            group.tag: {entry.tag: (entry.text or "").strip() for entry in group}
            for group in read_xml(path)
        }
    text = _content(path).decode("utf-8-sig", errors="replace")
    if path.suffix.lower() == ".json":
        try:
            (root,) = json.loads(text).values()
            return {name: {k: str(v) for k, v in group.items()} for name, group in root.items()}
        except (ValueError, AttributeError, RecursionError) as error:
            raise damaged(path) from error
    groups: Groups = {}
    current: dict[str, str] = {}
    for line in text.splitlines():
        key, _, value = (part.strip(' \t"\0') for part in line.partition("="))
        if key == "GROUP":
            current = groups.setdefault(value, {})
        else:
            current[key] = value
    if not current.get("END_GROUP", "").endswith("METADATA_FILE"):  # the root group closes last
        raise damaged(path)
    return groups


def damaged(path: Path) -> UnreadableFile:
    return UnreadableFile(
        f"{path.name} is damaged, cut short, or not a product's metadata. Download it again."
    )


def _content(path: Path) -> bytes:
    if not path.is_file():
        raise UnreadableFile(f"There is no file {path}.")
    if path.stat().st_size > MAX_METADATA_BYTES:
        raise LimitExceeded(
            f"{path.name} is past the limit of {MAX_METADATA_BYTES // 2**20} MB for metadata."
        )
    return path.read_bytes()
