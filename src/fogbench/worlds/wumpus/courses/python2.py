"""Telling from an error that an agent was written for Python 2."""

import re

from fogbench.core.faults import AgentFailure, failure_from

_SIGNS = re.compile(
    r"""
    Missing\ parentheses\ in\ call\ to
    | multiple\ exception\ types\ must\ be\ parenthesized
    | inconsistent\ use\ of\ tabs
    | leading\ zeros\ in\ decimal
    | parameters\ cannot\ be\ parenthesized
    | (prior\ to|before)\ global\ declaration
    | name\ '(xrange|raw_input|unicode|basestring|long|reduce|cmp|execfile)'\ is\ not\ defined
    | No\ module\ named\ '(Queue|sets|cPickle|StringIO|cStringIO|Tkinter|ConfigParser)'
    | has\ no\ attribute\ '(has_key|iteritems|iterkeys|itervalues|maxint|izip|imap)'
    | '(dict_keys|dict_values|dict_items|map|filter|zip)'\ (object|has\ no\ len)
    """,
    re.VERBOSE,
)
# Python 3 says only "invalid syntax" of these lines.
_OLD_SYNTAX = re.compile(r"<>|`|\bprint\s+[^\s(=]|\braise\s+\w+\s*,|\b\d+L\b")


def is_python2(error: BaseException) -> bool:
    line = error.text if isinstance(error, SyntaxError) else None
    return bool(_SIGNS.search(str(error)) or (line and _OLD_SYNTAX.search(line)))


def python2_failure(error: BaseException, *, loading: bool) -> AgentFailure:
    failure = failure_from(error, loading=loading)
    advice = "This agent is written in Python 2. Convert it to Python 3, for example with 2to3."
    return AgentFailure(failure.kind, f"{advice} {failure.message}")
