import numpy as np
import pytest

from leafkey.native.vision import Rows


@pytest.mark.parametrize("shape", [(1, 1), (8, 16), (21, 37)])
def test_dots_are_numpys_and_each_owner_keeps_its_greatest(isa, rng, shape):
    values, vectors = rng.normal(size=shape), rng.normal(size=(3, shape[1]))
    products, owners = vectors @ values.T, np.arange(shape[0]) // 3
    np.testing.assert_allclose(Rows(values, isa=isa).dots(vectors[0]), products[0], atol=1e-5)
    greatest = np.maximum.reduceat(products, range(0, shape[0], 3), axis=1)
    np.testing.assert_allclose(Rows(values, owners, isa).dots(vectors), greatest, atol=1e-5)


def test_what_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="of 3 values"):
        Rows(np.ones((2, 3))).dots(np.ones(2))
    with pytest.raises(ValueError, match="negative"):
        Rows(np.ones((2, 3)), np.array([-1, 0])).dots(np.ones(3))
