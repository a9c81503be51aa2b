"""What each experiment starts from, shown before the prediction."""

from dataclasses import replace

from looplab.lessons.buckets.plans import plan_of
from looplab.lessons.buckets.views.batch_order import label_markers, labels_and_weights, weight_plot
from looplab.lessons.buckets.views.histogram import axes, bars, bins
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE


def lengths_picture(settings: Settings) -> Scene:
    """Without the edges, since their places would give the answer away."""
    histogram = plan_of(settings).histogram
    first, counts, step = bins(histogram)
    alt = "A histogram of the texts' lengths."
    shortest, longest = histogram.lengths[[0, -1]]
    return Scene(
        f"The {histogram.texts:,} texts have from {shortest} to {longest} words.",
        [[Plot("Lengths", alt, [bars(first, counts, step, BLUE)], axes(histogram, counts), heading=False)]],
    )


def labels_picture(settings: Settings) -> Scene:
    alt = "The label of each batch, in the order of training."
    plot = weight_plot("Labels", alt, label_markers(labels_and_weights(settings)[0]))
    return Scene("Each mark is one batch, at the height of its label.", [[replace(plot, height=200)]])
