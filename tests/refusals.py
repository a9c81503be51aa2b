"""For property tests whose examples may be refused. Such a test proves nothing if all of them are."""

from functools import wraps

from looplab.engine import InputError


def may_refuse(at_most):
    """Put it above `@given`. An example may end in an InputError, but only this share of them may."""

    def decorate(test):
        one_example, refused = test.hypothesis.inner_test, []

        @wraps(one_example)
        def counted(*args, **kwargs):
            try:
                one_example(*args, **kwargs)
            except InputError:
                refused.append(True)
            else:
                refused.append(False)

        @wraps(test)
        def all_examples(*args, **kwargs):
            refused.clear()
            test(*args, **kwargs)
            assert sum(refused) <= at_most * len(refused), f"{sum(refused)} of {len(refused)} were refused"

        test.hypothesis.inner_test = counted
        return all_examples

    return decorate
