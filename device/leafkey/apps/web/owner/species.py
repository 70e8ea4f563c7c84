"""Choosing the flora and the site's species, and changing what a species is called."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from leafkey.apps.web.device import device
from leafkey.apps.web.owner.sessions import done, refuse_if_stale
from leafkey.botany.tree_lookup import match, near_misses, read_site_list
from leafkey.botany.trees import common_name
from leafkey.core.language import _, ngettext
from leafkey.learning.dataset import parse_species_list
from leafkey.storage.checksums import checksum

blueprint = Blueprint("species", __name__)

_MOST_LISTED = 1000
_MOST_GUESSED_AT = 10
"""The most unknown names of a list for which a near miss is sought, since that is slow."""


@blueprint.get("/species")
def site() -> str:
    library = device().library
    shown = _state_of(library.site_species)
    return render_template("owner/site.html", library=library, common_name=common_name, shown=shown)


@blueprint.post("/flora")
def choose_flora() -> ResponseReturnValue:
    library = device().library
    library.choose(request.form["flora"])
    elsewhere = sum(
        len(own) for one, own in library.taught().items() if one.flora != library.chosen
    )
    remark = ngettext(
        "{count} lesson belongs to another flora, and is not used now. Teach lists it.",
        "{count} lessons belong to another flora, and are not used now. Teach lists them.",
        elsewhere,
    )
    message = _("The flora is now {flora}.").format(flora=library.chosen)
    return done(message, url_for(".site"), [remark.format(count=elsewhere)] if elsewhere else ())


@blueprint.post("/species")
def choose_site() -> ResponseReturnValue:
    library = device().library
    flora = library.flora
    everything = {species.name for species in flora.species}
    ticked = everything.intersection(request.form.getlist("species"))
    text = request.form.get("list", "").strip()
    if len(typed := parse_species_list(text) if text else ()) > _MOST_LISTED:
        refusal = _("the list has over {count} names; paste only the trees and shrubs")
        raise BadRequest(refusal.format(count=_MOST_LISTED))
    meant = read_site_list(typed, flora.species)
    listed = set(meant.species)
    remarks = meant.remarks + [
        _("By {typed}, did you mean {name}?").format(typed=name, name=tree.name)
        for name in meant.unknown[:_MOST_GUESSED_AT]
        for tree in near_misses(name, 1)
    ]

    # Until the owner narrows them down all are ticked, and a list added to that would do nothing.
    chosen = listed if text and ticked == everything else ticked | listed
    if not chosen:
        refusal = _("none of the flora's species was chosen; tick or list at least one.")
        raise BadRequest(" ".join((refusal, *remarks)))
    if chosen != (library.site_species or everything):
        refuse_if_stale(_state_of(library.site_species))
    # With all of them ticked, a species taught later is meant too.
    library.set_site_species(() if chosen == everything else chosen)
    if chosen == listed:
        message = ngettext(
            "Leaves are now compared with the {count} species of your list.",
            "Leaves are now compared with the {count} species of your list.",
            len(chosen),
        )
    elif listed:
        message = _("Leaves are now compared with {count} species: the ticked and the listed.")
    else:
        message = ngettext(
            "Leaves are now compared with {count} species.",
            "Leaves are now compared with {count} species.",
            len(chosen),
        )
    return done(message.format(count=len(chosen)), url_for(".site"), remarks)


@blueprint.post("/common-name")
def set_common_name() -> ResponseReturnValue:
    here, form = device(), request.form
    changed = match(form["species"], here.library.with_own_common_names())
    if changed:
        refuse_if_stale(changed.common_name)
    name = here.library.set_common_name(form["species"], form["common_name"])
    flora = here.library.flora
    called = common_name(name, flora.species[flora.index(name)].common_name)
    message = _("{species} is now called {name}.") if called else _("{species} has no common name.")
    return done(message.format(species=name, name=called), url_for(".site", _anchor="names"))


def _state_of(site: frozenset[str]) -> str:
    """A digest of the species that the page lists and ticks, by which a stale one is known."""
    names = [species.name for species in device().library.flora.species]
    return checksum({name: not site or name in site for name in names})
