"""`leafkey flora`, which lists what a flora holds."""

import json

import click

from leafkey.botany.trees import common_name
from leafkey.cli import options
from leafkey.core.language import ENGLISH, _, ngettext
from leafkey.learning.upgrade import load_flora
from leafkey.recognition.flora.files import DEFAULT_FLORA, flora_path
from leafkey.recognition.flora.flora import Species


@click.command()
@click.argument("name", default=DEFAULT_FLORA, metavar="[F]")
@options.as_json
@options.language
def command(name: str, as_json: bool, language: str | None) -> None:
    """List a flora's species, methods, size and sources."""
    flora = load_flora(name)
    size = flora_path(name).stat().st_size
    if as_json:
        summary = {
            "name": flora.name,
            "identity": flora.identity,
            "bytes": size,
            "methods": flora.methods,
            "sources": flora.sources,
            "species": [_as_json(species) for species in flora.species],
        }
        click.echo(json.dumps(summary))
        return
    count = len(flora.species)
    contents = ngettext(
        "{count} species, {size} bytes", "{count} species, {size} bytes", count
    ).format(count=count, size=f"{size:,}" if language in (None, ENGLISH) else size)
    options.say(f"{flora.name}: {contents}, {flora.identity[:12]}")
    options.say(_("Methods: {names}").format(names=", ".join(flora.methods)))
    for source in flora.sources:
        options.say(_("Source: {credit}").format(credit=source))
    options.say("")
    rows = [(_("Species"), _("Leaves"), _("Trees"), _("Common name")), *map(_row, flora.species)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for species, leaves, trees, called in rows:
        options.say(f"{species:{widths[0]}}  {leaves:>{widths[1]}}  {trees:>{widths[2]}}  {called}")


def _row(species: Species) -> tuple[str, str, str, str]:
    called = common_name(species.name, species.common_name)
    note = _("{name} (taught)").format(name=called) if species.taught else called
    return species.name, str(species.leaves), str(species.trees or ""), note.strip()


def _as_json(species: Species) -> dict[str, object]:
    fields = {field: value for field, value in vars(species).items() if field != "id"}
    return fields | {"common_name": common_name(species.name, species.common_name)}
