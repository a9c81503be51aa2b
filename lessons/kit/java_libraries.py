"""The releases that the Java snippets are written for. A test holds them to tests/java/pom.xml."""

COORDINATES = {
    "DJL": (
        "ai.djl:api:0.36.0",
        "ai.djl:basicdataset:0.36.0",
        "ai.djl.pytorch:pytorch-engine:0.36.0",
        "ai.djl.mxnet:mxnet-engine:0.36.0",
    ),
    "Deeplearning4j": ("org.deeplearning4j:deeplearning4j-nlp:1.0.0-M2.1", "org.nd4j:nd4j-native:1.0.0-M2.1"),
}


def caption(library: str) -> str:
    """What the Code tab says above a Java snippet, in Markdown."""
    names = ", ".join(f"`{name}`" for name in COORDINATES[library])
    return (
        f"For {library}. From Maven, it needs {names}, and the native jars for your system. Loop Lab's "
        "tests compile and run this code on Linux, for a range of settings, and compare it with the page."
    )
