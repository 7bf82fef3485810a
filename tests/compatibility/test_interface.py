from tests.compatibility import interface


def test_nothing_that_was_released_has_gone_or_changed():
    assert sorted(interface.recorded() - interface.current()) == []


def test_all_that_is_public_is_on_record():
    assert sorted(interface.current() - interface.recorded()) == [], interface.__doc__
