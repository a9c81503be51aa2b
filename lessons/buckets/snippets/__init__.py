"""The buckets as code for each framework."""

from looplab.lessons.buckets.plans import plan_of
from looplab.lessons.buckets.snippets.java import java
from looplab.lessons.buckets.snippets.python import engine_snippet, keras_snippet, pytorch_snippet
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings


def snippets(settings: Settings) -> list[Snippet]:
    plan = plan_of(settings)
    return [write(settings, plan) for write in (java, pytorch_snippet, keras_snippet, engine_snippet)]
