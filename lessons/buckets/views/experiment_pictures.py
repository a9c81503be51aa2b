"""What each experiment starts from, shown before the prediction."""

from dataclasses import replace

from looplab.lessons.buckets.plans import plan_of
from looplab.lessons.buckets.views.batch_order import label_markers, labels_and_weights, weight_plot
from looplab.lessons.buckets.views.budget import both_ways, cell_bars
from looplab.lessons.buckets.views.histogram import axes, bars, bins
from looplab.lessons.buckets.views.mask import batch_of
from looplab.lessons.buckets.views.mask_picture import batch_html, mask_picture
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE


def lengths_picture(settings: Settings) -> Scene:
    """Without the edges, since their positions would give the answer away."""
    plan = plan_of(settings)
    histogram, unit = plan.histogram, plan.unit
    first, counts, step = bins(histogram)
    traces, layout = [bars(first, counts, step, BLUE, unit)], axes(histogram, counts, unit)
    plot = Plot("Lengths", "A histogram of the texts' lengths.", traces, layout, heading=False)
    shortest, longest = histogram.lengths[[0, -1]]
    return Scene(f"The {histogram.texts:,} texts have from {shortest} to {longest} {unit}s.", [[plot]])


def cells_picture(settings: Settings) -> Scene:
    """Only the batches with a fixed number of rows, under the line that they must not pass."""
    plan, (fixed, _, budget) = plan_of(settings), both_ways(settings)
    plot = cell_bars("Batches", plan, fixed, budget, max(fixed.largest, budget), fixed.steps)
    return Scene(
        f"Each bar is one batch of up to {plan.batch_size} texts. The dashed line is at {budget:,} cells.",
        [[replace(plot, heading=False)]],
    )


def labels_picture(settings: Settings) -> Scene:
    alt = "The label of each batch, in the order of training."
    plot = weight_plot("Labels", alt, label_markers(labels_and_weights(settings)[0]))
    return Scene("Each mark is one batch, at the height of its label.", [[replace(plot, height=200)]])


def scores_picture(settings: Settings) -> Scene:
    """Only the batch, since the weights are the answer."""
    batch = batch_of(settings)
    picture = mask_picture(
        batch, "A padded batch, with a score in each cell.", batch_html(batch, "softmax", (), 0)
    )
    return Scene("Each cell has a score. A pad cell's score is 0.", [[replace(picture, height=150)]])
