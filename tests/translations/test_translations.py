"""Every language says all that English does, with the same blanks, in letters that can be drawn."""

import re
from string import Formatter

import polib
import pytest

from leafkey.botany.trees import common_name, tree_named
from leafkey.core.language import ENGLISH, TRANSLATIONS, languages, using
from leafkey.learning.upgrade import load_flora
from leafkey.presentation.typesetting import font
from tests.translations.update import template

REMEDY = "run `python -m tests.translations.update`, and translate what it adds"


@pytest.fixture(scope="module", params=[code for code in languages() if code != ENGLISH])
def entries(request):
    return polib.pofile(str(TRANSLATIONS / f"{request.param}.po"))


def keys(entries):
    return {(entry.msgctxt, entry.msgid, entry.msgid_plural) for entry in entries}


def texts(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]


def blanks(text):
    """The placeholders with their formats, less any thousands separator, and the HTML tags."""
    fields = {(name, form.strip(",")) for _, name, form, _ in Formatter().parse(text) if name}
    return fields, sorted(re.findall(r"%\(\w+\)s|%%|</?\w[^>]*>", text))


def test_no_message_is_missing_or_stale(entries):
    assert keys(entries) == keys(template()), REMEDY
    assert [entry.msgid for entry in entries if not entry.translated()] == [], REMEDY


def test_placeholders_and_markup_are_those_of_the_english(entries):
    unlike = []
    for entry in entries:
        allowed = [blanks(english) for english in (entry.msgid, entry.msgid_plural) if english]
        *others, last = map(blanks, texts(entry))
        if last != allowed[-1] or any(each not in allowed for each in others):
            unlike.append(entry.msgid)
    assert unlike == []


@pytest.mark.parametrize("style", [(False, False), (True, False), (False, True), (True, True)])
def test_the_typeface_has_every_letter(entries, style):
    def drawn(letter):
        return bytes(font(20, *style).getmask(letter))

    added = {one for each in entries for one in "".join(texts(each)) if one not in each.msgid}
    assert [letter for letter in added - {"\n"} if drawn(letter) == drawn("\U0010fffd")] == []


def test_no_two_species_share_a_name(entries):
    """A typed name would then pick the wrong one."""
    names = [
        entry.msgstr.casefold()
        for entry in entries
        if (tree := tree_named(entry.msgctxt or "")) and not tree.is_genus
    ]
    assert len(names) > 400 and {name for name in names if names.count(name) > 1} == set()


@pytest.mark.parametrize("flora", ["europe", "kew"])
def test_every_shipped_common_name_is_one_that_is_translated(flora):
    named = [one for one in load_flora(flora).species if one.common_name]
    with using("fr"):
        in_table = [tree_named(one.name).common_name for one in named]
        assert [common_name(one.name, one.common_name) for one in named] == in_table
