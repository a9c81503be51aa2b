import pytest

from tests.java.programs import run_all


@pytest.fixture(scope="session")
def results(request, tmp_path_factory):
    """Starting a JVM takes seconds, so the programs of all the selected tests are run together."""
    programs = [
        item.callspec.params["program"] for item in request.session.items if "program" in item.fixturenames
    ]
    return run_all(programs, tmp_path_factory.mktemp("java"), request.config.cache.mkdir("java-natives"))


@pytest.fixture
def thrown(program, results):
    """The stack trace of what the program threw, or nothing."""
    return "".join(results[program].get("thrown", ()))


@pytest.fixture
def kept(program, results, thrown):
    if thrown:
        pytest.fail(thrown, pytrace=False)
    return results[program]
