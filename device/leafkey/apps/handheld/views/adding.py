"""Adding another leaf of the same tree, and taking one out again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from leafkey.apps.handheld.context import AppContext
from leafkey.apps.handheld.examination import Examination, Shot, examine
from leafkey.apps.handheld.preview import Preview
from leafkey.apps.handheld.screens.aiming import Aiming
from leafkey.apps.handheld.screens.canvas import Tone
from leafkey.apps.handheld.screens.icons import Icon
from leafkey.apps.handheld.screens.keys import Keys
from leafkey.apps.handheld.screens.listing import Row
from leafkey.apps.handheld.screens.message import Message
from leafkey.apps.handheld.screens.tree_name import Name
from leafkey.apps.handheld.verdicts import doubt, first_name, safe_name
from leafkey.apps.handheld.views.dialogues import Choice, Choices
from leafkey.apps.handheld.views.questions import Show
from leafkey.apps.handheld.views.view import Back, Destination, Task, View
from leafkey.apps.handheld.views.viewfinder import Viewfinder, try_picture
from leafkey.core.language import _


class AnotherLeaf(Viewfinder):
    """The viewfinder for one more leaf of the tree that was just examined."""

    def __init__(self, context: AppContext, earlier: Examination, show: Show) -> None:
        super().__init__(context)
        self._earlier = earlier
        self._show = show

    def keys(self) -> Keys:
        return Keys(ok=_("Add leaf"), back=_("Back"))

    def aiming(self, screen: Aiming) -> Aiming:
        number = sum(shot.is_good for shot in self._earlier.shots) + 1
        words = _("Leaf {number} of this tree").format(number=number)
        return replace(screen, badges=((Icon.PLUS, words, Tone.GOOD),))

    def take(self, seen: Preview) -> Destination:
        work = partial(examine, self.context, seen, self._earlier)
        return try_picture(self.context, _("Identifying"), work, self._add)

    def _add(self, pooled: Examination) -> Destination:
        if len(pooled.shots) == len(self._earlier.shots):
            self.context.notices.say(_("This leaf replaces the poor picture"), Tone.PLAIN)
        elif self._earlier.disagrees_with(pooled.shots[-1]):
            new, earlier = (
                first_name(answer) or doubt(answer)
                for answer in (pooled.shots[-1].answer, self._earlier.identification)
            )
            add, leave_out = (partial(self._show, each) for each in (pooled, self._earlier))
            return OddLeaf(self.context, new, earlier, add, leave_out)
        return self._show(pooled)


class OddLeaf(View):
    """The question whether to keep a leaf that looks like `new`, among leaves of `earlier`."""

    def __init__(
        self,
        context: AppContext,
        new: Name | str,
        earlier: Name | str,
        add: Callable[[], Destination],
        leave_out: Callable[[], Destination] = Back,
    ) -> None:
        super().__init__(context)
        self._new, self._earlier, self._add, self._leave_out = new, earlier, add, leave_out

    def screen(self) -> Message:
        text = _("This leaf looks more like {new} than {earlier}.")
        text = text.format(new=self._new, earlier=self._earlier)
        keys = Keys(down=_("Add anyway"), ok=_("Leave out"))
        return Message(Icon.UNEQUAL, _("Another tree?"), text, Tone.DOUBT, keys=keys)

    def ok(self) -> Destination:
        return self._leave_out()

    def move(self, step: int) -> Destination:
        return self._add() if step > 0 else None


def choose_leaf_to_take_out(context: AppContext, found: Examination, show: Show) -> View:
    """Lists the leaves, each with its photo and the answer that it gets alone."""

    def choice(number: int, shot: Shot) -> Choice:
        def announce(others: Examination) -> Destination:
            context.notices.say(_("Leaf {number} taken out").format(number=number), Tone.PLAIN)
            return show(others)

        answer = str(safe_name(shot.answer) or doubt(shot.answer))
        label = _("Leaf {number}").format(number=number)
        task = Task(_("Identifying"), partial(found.without, shot), announce)
        return Choice(Row(label, answer, picture=shot.photo), lambda: task)

    choices = [choice(*each) for each in enumerate(found.shots, 1)]
    return Choices(context, _("Take out a leaf"), choices, _("Take out"))
