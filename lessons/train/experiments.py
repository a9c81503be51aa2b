"""The train page's experiments."""

from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.optimizer_controls import CLIP
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import format_number
from looplab.lessons.train.controls import CLIP_AT, CORPUS, LR, MODEL, POOL, WIDTHS, applies, widths_of
from looplab.lessons.train.views import explosion
from looplab.lessons.train.views.word_order import examples, outcome


def _facts(settings: Settings) -> dict[str, float]:
    return {
        "lstm": outcome(settings).accuracy[-1],
        "mean": outcome(settings.but({MODEL: "mean"})).accuracy[-1],
    }


def _narrowest_cnn(settings: Settings) -> bool:
    """It passes, and would not with a window one word narrower."""
    if not applies(WIDTHS, settings) or len(settings[WIDTHS]) != 1:
        return False
    narrower = settings.but({WIDTHS: (str(max(widths_of(settings)[0] - 1, 1)),)})
    return bool(outcome(settings).accuracy[-1] > 0.95 >= outcome(narrower).accuracy[-1])


def _explosion_facts(settings: Settings) -> dict[str, object]:
    run = explosion.outcome(settings)
    return {
        "epoch": run.epochs + 1,
        "usual": format_number(run.usual_norm, 2),
        "peak": format_number(float(run.gradient_norm.max()), 2),
    }


def _saved_by_clipping(settings: Settings) -> bool:
    run = explosion.outcome(settings)
    return settings[CLIP] != "off" and settings[LR] >= 1 and not run.diverged and (run.accuracy or 0) > 0.95


EXPERIMENTS = (
    Experiment(
        "word-order",
        "Reviews with the word “not”",
        view="order",
        setup={CORPUS: "negation", MODEL: "lstm", WIDTHS: ("1",)},
        controls=(MODEL, WIDTHS, POOL),
        facts=_facts,
        picture=examples,
        symptom="Half of your reviews are positive. Each review holds a word of praise, a "
        "word of blame and one *not*, as in “the film was not very good, it was bad”. Two models learn a "
        "vector for each word. One averages a review's vectors, and an LSTM reads them in order.",
        question="How do they do on reviews that they have never seen?",
        options=(
            Option(
                "both",
                "Both do well: each learns what *not* does",
                "In an average, *not* adds the same amount wherever it stands. It can shift a score, but it "
                "cannot reverse the word next to it.",
            ),
            Option(
                "partly",
                "The average is worse, but gets most right",
                "On everyday reviews it would, since single words show the label. Here each review has both "
                "praise and blame, whatever its label.",
            ),
            Option("order", "The LSTM does well; the average only guesses"),
            Option(
                "neither",
                "Both only guess: they are too small",
                "The rule is small: notice *not*, and remember it for a word or two. A small LSTM can.",
            ),
        ),
        happened="The LSTM reaches {lstm:.0%}, and the average stays at {mean:.0%}. Swap a review's two "
        "adjectives and its label changes, but its average is exactly the same. The average has lost "
        "the order of the words, and no training can restore it.",
        goal=Goal(
            "A CNN reads windows of a few words. Choose a CNN, and find the smallest single "
            "width that passes 95%.",
            _narrowest_cnn,
            {MODEL: "cnn1d", WIDTHS: ("3",)},
        ),
        further="On real reviews, an average often comes within a few points of an LSTM. What does that "
        "tell you about those reviews, and about the test?",
        further_answer="Most of them can be judged by their words alone, so a good score is no proof that a "
        "model understands order. To find out, test on pairs that differ only in order, and always train "
        "the simple baseline first.",
    ),
    Experiment(
        "rnn-blows-up",
        "A loss that suddenly jumps",
        view="explosion",
        setup={**explosion.FIXED, LR: 1.0, CLIP_AT: 100.0},
        controls=explosion.CONTROLS,
        facts=_explosion_facts,
        picture=explosion.symptom,
        symptom="You train a plain RNN on short reviews, with SGD at a learning rate of 1. Its activation is "
        "ELU, which has no upper bound. At first the loss looks normal. In epoch {epoch} it suddenly becomes "
        "huge, and it does not come back.",
        question="What happened?",
        options=(
            Option(
                "overfits",
                "The model began to overfit its training texts",
                "Overfitting raises the loss on new texts, and slowly. This is the training loss.",
            ),
            Option("explodes", "One long step led to a much larger gradient"),
            Option(
                "label",
                "One batch held texts with the wrong labels",
                "All the labels are right. And the model had already seen every text in the first epoch.",
            ),
            Option(
                "vanishes",
                "The gradient vanished on its way through the words",
                "A gradient near 0 leaves the weights as they are, so the loss would stay level.",
            ),
        ),
        happened="The gradient's length, or **norm**, went from about {usual} to {peak}. An RNN uses the "
        "same weights at every word, so slightly larger weights give a much larger gradient, and a longer "
        "step. This is an **exploding gradient**. **Clipping** shortens any gradient that is above a limit.",
        goal=Goal(
            "Keep the learning rate at 1. Clip the gradient, and find a limit with which the RNN passes 95%.",
            _saved_by_clipping,
            {CLIP: "norm", CLIP_AT: 0.3},
        ),
        further="A lower learning rate also shortens the steps. How is clipping different?",
        further_answer="A lower rate shortens every step by the same factor, so learning is slower, and a "
        "large enough gradient still causes a long step. Clipping leaves the steps below the limit as they "
        "are, and no step can be longer than the rate times the limit.",
    ),
)
