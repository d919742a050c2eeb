"""Graphs whose calls or signatures could make following them endless."""

import tfmodels
from tests.checks.case import FLOAT, node
from tests.checks.rules.saved_model_cases import READS, function, served, signature, variable
from tfmodels.checks.rules.sessions import served as limits


def findings(text):
    found = tfmodels.check(tfmodels.loads(text, "SavedModel", format="text"))
    return [(each.severity, each.rule, "to tell" in each.message) for each in found]


def calls(depth):
    """Each function calls the one before it twice."""
    library, callee = READS, "Reads"
    for number in range(depth):
        body = "".join(node(name, callee, "h", field="node_def") for name in "rs")
        library += function(callee := f"F{number}", body, "r:o:0")
    return served(variable() + node("y", callee, "v") + f"library {{ {library} }}")


def test_each_function_is_followed_once():
    assert findings(calls(60)) == [("error", "uninitialized-variable", False)]


def test_calls_that_are_too_deep_are_not_passed_in_silence():
    assert findings(calls(2000)) == [("warning", "uninitialized-variable", True)]


def test_signatures_share_their_work_if_they_share_their_feeds(monkeypatch):
    monkeypatch.setattr(limits, "_MOST_STEPS", 1000)
    chain = node("n0", "Placeholder", dtype=FLOAT) + node("y", "Neg", "n99", T=FLOAT)
    chain += "".join(node(f"n{at + 1}", "Neg", f"n{at}", T=FLOAT) for at in range(99))
    alike = "".join(signature(f"s{at}", f"n{at}:0", feed="n0:0") for at in range(100))
    assert findings(served(chain, alike, feed="n0:0")) == []
    different = "".join(signature(f"s{at}", "y:0", feed=f"n{at}:0") for at in range(100))
    assert findings(served(chain, different, feed="n0:0")) == [
        ("warning", "uninitialized-variable", True)
    ]
