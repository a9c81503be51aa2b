"""The masked operations against PyTorch's own, and the mask's and packing's code against the page."""

import keras
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn import functional

from looplab.engine.tensors.equations import max_pool, mean_pool, padding_mask
from looplab.engine.tensors.masking import masked_softmax, mean_token_loss
from looplab.lessons.buckets.controls import OPERATION
from looplab.lessons.buckets.lesson import LESSON
from looplab.lessons.buckets.plans import chosen_texts
from looplab.lessons.kit.declare.settings import Settings
from tests.lessons.buckets.by_hand import MASK_CASES, mask_results

each_seed = pytest.mark.parametrize("seed", range(10))


def random_batch(seed):
    """[5, 3, 9] and its mask. The padding holds numbers as large as the words'."""
    rng = np.random.default_rng(seed)
    return rng.normal(0, 10 ** (seed % 4), (5, 3, 9)), padding_mask(rng.integers(1, 9, 5), 9)


@each_seed
def test_a_masked_pool_is_pytorchs_pool_of_the_sentence_alone(seed):
    maps, mask = random_batch(seed)
    alone = [torch.tensor(rows[:, :length]) for rows, length in zip(maps, mask.sum(axis=1), strict=True)]
    assert_allclose(
        mean_pool(maps, mask), [functional.adaptive_avg_pool1d(x, 1)[:, 0].numpy() for x in alone]
    )
    assert_allclose(
        max_pool(maps, mask)[0], [functional.adaptive_max_pool1d(x, 1)[:, 0].numpy() for x in alone]
    )


@each_seed
def test_the_masked_softmax_gives_the_weights_of_pytorchs_attention(seed):
    maps, mask = random_batch(seed)
    # With a query of 1, each key is its own score. With the identity as values, the output is the weights.
    keys, query = torch.tensor(maps[:, 0, :, None]), torch.ones(5, 1, 1, dtype=torch.float64)
    values = torch.eye(9, dtype=torch.float64).expand(5, 9, 9)
    weights = functional.scaled_dot_product_attention(query, keys, values, torch.tensor(mask[:, None]))
    assert_allclose(masked_softmax(maps[:, 0], mask), weights[:, 0].numpy(), atol=1e-12)


@each_seed
def test_the_mean_loss_is_cross_entropy_with_an_ignored_label(seed):
    maps, mask = random_batch(seed)
    scores, labels = torch.tensor(maps), torch.tensor(np.random.default_rng(seed).integers(0, 3, mask.shape))
    losses = functional.cross_entropy(scores, labels, reduction="none").numpy()
    expected = functional.cross_entropy(scores, labels.masked_fill(torch.tensor(~mask), -100))
    assert mean_token_loss(losses, mask) == pytest.approx(expected.item())


def run_snippet(view, given, framework):
    names = {}
    exec(next(s.code for s in LESSON.view(view).snippets(Settings(given)) if s.framework == framework), names)
    return names


@pytest.mark.parametrize("framework", ["PyTorch", "Keras", "Loop Lab"])
@pytest.mark.parametrize("operation", OPERATION.options)
@pytest.mark.parametrize("given", MASK_CASES)
def test_the_masks_code_gives_the_pages_results(given, operation, framework):
    given = given | {"operation": operation}
    names = run_snippet("mask", given, framework)
    for name, expected in mask_results(given).items():
        assert_allclose(np.ravel(keras.ops.convert_to_numpy(names[name])), expected, rtol=1e-5, atol=1e-6)


PACKING_CASES = [{"corpus": "samples"}, {"corpus": "samples", "row_length": 7, "max_length": 12, "seed": 5}]


def on_the_page(given):
    table = LESSON.view("packing").draw(Settings(given)).columns()
    return [table[name][2] for name in ("padding", "texts_cut", "tokens_that_see_another_text")]


@pytest.mark.parametrize("framework", ["PyTorch", "Keras"])
@pytest.mark.parametrize("given", PACKING_CASES)
def test_packed_rows_have_the_pages_costs_and_their_mask_hides_other_texts(given, framework):
    names = run_snippet("packing", given, framework)
    lengths = np.random.default_rng(given.get("seed", 0)).permutation(chosen_texts(Settings(given)).lengths)
    ids, owners = names["pack"]([[text] * length for text, length in enumerate(lengths.tolist(), 1)])
    sees, rows = np.asarray(names["own_text_mask"](owners)), np.asarray(ids)
    cut = [len(set(np.nonzero(rows == text)[0])) > 1 for text in range(1, len(lengths) + 1)]
    loses_sight = (sees != np.tri(rows.shape[1])).any(axis=2)
    assert [np.mean(rows == 0), np.mean(cut), loses_sight[rows > 0].mean()] == pytest.approx(
        on_the_page(given)
    )

    # With the mask, the first row's last text gets from attention what it would get alone.
    def attend(x, **how):
        return functional.scaled_dot_product_attention(x, x, x, **how).numpy()

    x, own = torch.randn(1, rows.shape[1], 4, dtype=torch.float64), rows[0] == rows[0, -1]
    assert_allclose(attend(x, attn_mask=torch.tensor(sees[:1]))[:, own], attend(x[:, own], is_causal=True))


@pytest.mark.parametrize("given", PACKING_CASES)
def test_loop_labs_packing_code_gives_the_pages_costs(given):
    costs = run_snippet("packing", given, "Loop Lab")["costs"](chosen_texts(Settings(given)).lengths)
    assert costs == pytest.approx(on_the_page(given))
