"""However a real leaf's picture was saved, it gets the same answer."""

import pytest
from PIL import Image

from leafkey import Recogniser, read_picture
from tests.vision.test_picture import WRITERS


@pytest.mark.parametrize("species", ["Acer_campestre", "Ilex_aquifolium", "Ginkgo_biloba"])
def test_the_form_of_a_file_does_not_change_the_answer(real_leaves, tmp_path, species):
    recogniser = Recogniser()
    pictures = sorted((real_leaves / "plantleaves" / species).glob("*.jpg"))
    answers = ((path, recogniser.identify(read_picture(path))) for path in pictures)
    path, clean = next((path, answer) for path, answer in answers if not answer.message)
    writers = WRITERS | {"grey.jpg": lambda image, to: image.convert("L").save(to, quality=95)}
    for name, write in writers.items():
        write(Image.open(path), tmp_path / name)
        answer = recogniser.identify(read_picture(tmp_path / name))
        assert answer.candidates[0].species == clean.candidates[0].species, name
