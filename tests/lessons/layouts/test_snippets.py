from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.lesson import LESSON


def test_java_strings_are_escaped():
    java = LESSON.snippets(Settings({"text": 'é " \\u', "labels": 'a"b', "unknown_words": "replace"}))[0].code
    assert r'Arrays.asList("\u00e9 \" \\ u");' in java
    assert r'Arrays.asList("a\"b");' in java
    assert "UnknownWordHandling.UseUnknownVector" in java
    assert "new int[] {3, 4}, new int[] {1, 1}, new int[] {0, 0}" in java
