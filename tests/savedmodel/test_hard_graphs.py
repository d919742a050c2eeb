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


def test_meta_graphs_share_the_steps(monkeypatch):
    monkeypatch.setattr(limits, "_MOST_STEPS", 1000)
    chain = node("n0", "Placeholder", dtype=FLOAT) + node("y", "Neg", "n29", T=FLOAT)
    chain += "".join(node(f"n{at + 1}", "Neg", f"n{at}", T=FLOAT) for at in range(29))
    signatures = "".join(signature(f"s{at}", "y:0", feed=f"n{at}:0") for at in range(30))
    one = served(chain, signatures, feed="n0:0")
    assert findings(one) == []
    assert findings(one * 10).count(("warning", "uninitialized-variable", True)) == 10


def test_tracing_through_calls_counts_as_work(monkeypatch):
    monkeypatch.setattr(limits, "_MOST_STEPS", 1000)
    inner = node("r0", "ReadVariableOp", "h", field="node_def", dtype=FLOAT)
    same = function("Same", "", "h").replace("DT_RESOURCE", "DT_FLOAT")
    for at in range(100):
        inner += node(f"r{at + 1}", "Same", f"r{at}:{'o' if at else 'value'}:0", field="node_def")
    graph = f"library {{ {same} {function('Long', inner, 'r100:o:0')} }}"
    for name in ("y", *(f"y{at}" for at in range(40))):
        graph += variable(f"v{name}", name) + node(name, "Long", f"v{name}")
    signatures = "".join(signature(f"s{at}", f"y{at}:0") for at in range(40))
    assert findings(served(graph, signatures))[-1] == ("warning", "uninitialized-variable", True)
