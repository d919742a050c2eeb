"""We pause the garbage collector and hide messages from it, and no user may notice."""

import gc
import os
import subprocess
import sys
import sysconfig

import pytest

import tfmodels
from tfmodels.codec import Pause

HIDES = tfmodels.engine() == "compiled" and sys.version_info < (3, 14)
IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))

# In a process of its own, since the first foreign object ends the hiding for good.
CYCLE = """
import functools, gc, weakref
import tfmodels
from tfmodels import GraphDef, NodeDef

class Owner:
    pass

def leave_a_cycle(owner):
    owner.graph = graph = tfmodels.loads({data!r}, GraphDef, format={format!r})
{close_the_cycle}
    return weakref.ref(owner)

alive = leave_a_cycle(Owner())
gc.collect()
assert alive() is None
"""
CYCLES = {
    "attribute": """
    graph.node[0]._owner = owner""",
    "added field": """
    class Mine(NodeDef):
        owner: object
    graph.node.append(Mine(owner=owner))""",
    "private attribute": """
    class Mine(NodeDef):
        _held: list = []
    graph.node.append(Mine())
    graph.node[-1]._held.append(owner)""",
    "cached property": """
    class Mine(NodeDef):
        @functools.cached_property
        def held(self):
            return []
    graph.node.append(Mine())
    graph.node[-1].held.append(owner)""",
    "attribute of the class": """
    class Mine(tfmodels.AttrValue):
        pass
    Mine.owner = owner
    graph.node[0].attr["b"] = Mine()""",
    "list that outlives its message": """
    owner.graph = nodes = graph.node
    del graph
    class Mine(NodeDef):
        _held: list = []
    nodes.append(Mine())
    nodes[-1]._held.append(owner)""",
    "list that only a variable holds": """
    nodes = graph.node
    del graph, owner.graph
    class Mine(NodeDef):
        _held: list = []
    nodes.append(Mine())
    nodes[-1]._held += [owner, nodes]""",
    "extra value": """
    graph.node.append(NodeDef.model_validate({"owner": owner}, extra="allow"))""",
}


def run(program, **environment):
    subprocess.run([sys.executable, "-c", program], env=os.environ | environment, check=True)


@pytest.mark.skipif(not HIDES, reason="nothing is hidden")
@pytest.mark.parametrize("name", CYCLES)
def test_a_cycle_through_a_message_is_collected(name):
    format = ("binary", "json", "text")[list(CYCLES).index(name) % 3]
    graph = tfmodels.GraphDef(node=[{"input": ["x"], "attr": {"a": {"i": 1}}}])
    data = tfmodels.dumps(graph, format)
    run(CYCLE.format(data=data, format=format, close_the_cycle=CYCLES[name]))


@pytest.mark.skipif(IS_FREE_THREADED, reason="its collector runs too seldom to count the passes")
@pytest.mark.parametrize("setting", ["", "0"])
def test_the_switch_ends_the_hiding_and_the_pause(setting):
    program = f"""
import gc, tfmodels
from tfmodels import GraphDef
for name in ("Example", "KernelDef", "SavedModel"):
    tfmodels.check(tfmodels.model_for(name)())
data = b"\\n\\3\\x1a\\1x" * 50_000
passes = []
gc.callbacks.append(lambda phase, _: passes.append(phase))
graph = GraphDef.parse(data)
assert (len(passes) < 6) == {not setting}, len(passes)
assert gc.is_tracked(graph.node[0].input) == {bool(setting) or not HIDES}
"""
    run(program, TFMODELS_GC_TUNING=setting)


def test_what_the_user_sets_during_a_pause_stands():
    before = gc.get_threshold()
    try:
        with Pause():
            gc.disable()
        assert not gc.isenabled() and gc.get_threshold() == before
        with Pause():
            gc.set_threshold(123)
        assert gc.get_threshold() == (123, *before[1:])
    finally:
        gc.enable()
        gc.set_threshold(*before)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_the_collector_runs_in_a_child_that_was_forked_during_a_pause():
    run("""
import gc, os
from tfmodels._pause import Pause
before = gc.get_threshold()
with Pause():
    if os.fork() == 0:
        os._exit(gc.get_threshold() != before or not gc.isenabled())
assert os.wait()[1] == 0
""")
