"""A dropped file shows its type and what it holds."""

import collections
import re

import pytest
from playwright.sync_api import expect

import tfmodels
from tests.reference_data import corpus
from tests.service.page.visitor import MARKUP


def write(path, type, *texts):
    messages = [tfmodels.loads(text, type) for text in texts]
    tfmodels.write_records(path, messages, format="tfrecord")
    return path


def scalar(tag, step, value):
    return f'wall_time: 1 step: {step} summary {{ value {{ tag: "{tag}" simple_value: {value} }} }}'


def write_events(folder, *events):
    first = 'wall_time: 1 file_version: "brain.Event:2"'
    return write(folder / "events.out.tfevents.1.host", "Event", first, *events)


def test_a_saved_model(visitor):
    visitor.drop(corpus("saved_model/tf222/saved_model.pb"))
    visitor.sees("Valid tensorflow.SavedModel, as far as it was checked", "warning")
    expect(visitor.verdict).to_contain_text("Variables and assets were not checked")
    graph = tfmodels.load(corpus("saved_model/tf222/saved_model.pb")).meta_graphs[0]
    signature = graph.signature_def["serving_default"]
    assert [row[:2] for row in visitor.rows("Signature serving_default")[1:]] == [
        *(["input", name] for name in sorted(signature.inputs)),
        *(["output", name] for name in sorted(signature.outputs)),
    ]
    functions = graph.graph_def.library.function
    nodes = [*graph.graph_def.node, *(node for each in functions for node in each.node_def)]
    ops = collections.Counter(node.op for node in nodes)
    expect(visitor.page.get_by_role("img", name="Nodes of each op")).to_be_visible()
    assert visitor.fits_a_phone("saved-model")
    is_whole = "names => names.map(name => name.scrollWidth <= name.clientWidth)"
    assert visitor.page.locator(".bars .name").evaluate_all(is_whole) == [True] * 11
    visitor.summary.get_by_text("Show as a table").click()
    visitor.summary.get_by_role("button", name="Show more").click()
    assert {op: int(total) for op, total in visitor.rows("Ops")[1:]} == ops


@pytest.mark.parametrize(
    ("path", "type", "shown"),
    [
        ("records/sequence_examples.tfrecord", "tensorflow.SequenceExample", "Feature lists"),
        ("records/events.out.tfevents.v2", "tensorflow.Event", "Scalars"),
    ],
)
def test_real_files(visitor, path, type, shown):
    visitor.drop(corpus(path))
    visitor.sees(re.compile(rf"^Valid {type}\b"))
    expect(visitor.summary).to_contain_text(shown)
    assert visitor.fits_a_phone(type)


def test_todays_autotuner_log(visitor):
    path = corpus("../reported/xla/autotune_logs.txtpb").resolve()
    visitor.drop(path)
    visitor.sees("Valid xla.autotuner.AllRawConfigProfiles")
    bars = visitor.page.get_by_role("img", name="Run time of each config")
    expect(bars).to_have_count(2)
    assert visitor.fits_a_phone("autotuner")
    for title in visitor.summary.get_by_text("Show as a table").all():
        title.click()
    expect(visitor.page.get_by_role("table", name="Run times")).to_have_count(2)
    shown = visitor.summary.locator("details tr > td:nth-child(2)").all_inner_texts()
    in_file = re.findall(r"run_time \{\s+nanos: (\d+)", path.read_text())
    assert sorted(time.replace(",", "") for time in shown) == sorted(in_file)


def test_the_winners_of_several_instructions_are_one_table(visitor):
    visitor.drop(corpus("../cases/autotune_results.pbtxt").resolve())
    heading, *rows = visitor.rows("Winners")
    assert heading[:2] == ["Instruction", "Device"]
    assert [row[1] for row in rows] == ["A100", "A100", "H100"]


def test_a_feature_table(visitor, tmp_path):
    def example(label, weights):
        return f"""features {{
            feature {{ key: "{MARKUP}" value {{ int64_list {{ value: {label} }} }} }}
            feature {{ key: "weights" value {{ float_list {{ value: {weights} }} }} }}
        }}"""

    examples = example(2**63 - 1, "[0.1, 2.5]"), example(-3, "[nan, 1, 1]")
    visitor.drop(write(tmp_path / "train.tfrecord", "Example", *examples))
    visitor.sees("Valid tensorflow.Example")
    assert visitor.rows("Features") == [
        ["Name", "Kind", "Records", "Length", "Values"],
        [MARKUP, "int64_list", "2", "1", "-3 to 9223372036854775807"],
        ["weights", "float_list", "2", "2 to 3", "0.1 to 2.5; 1 not finite"],
    ]
    expect(visitor.page.locator("main img")).to_have_count(0)
    expect(visitor.page.locator("#to option:text-is('json')")).to_be_disabled()
    expect(visitor.page.get_by_label("Convert to")).to_have_value("jsonl")
    visitor.convert("rows")
    name, content = visitor.save(visitor.download)
    assert name == "train.rows.jsonl"
    assert b'"weights":[0.1,2.5]' in content.replace(b" ", b"")


def test_a_curve_puts_each_point_where_its_axes_say(visitor, tmp_path):
    points = [(0, 2.0), (100, 0.5), (400, 1.0)]
    visitor.drop(write_events(tmp_path, *(scalar(MARKUP, *point) for point in points)))
    visitor.sees("Valid tensorflow.Event")
    curve = visitor.page.get_by_role("img", name=f"{MARKUP} by step")
    expect(curve.locator(".axis-label")).to_have_text(["step", "value"])

    def ticks(axis):
        script = f"ticks => ticks.map(tick => [tick.textContent, tick.getAttribute('{axis}')])"
        return {
            float(at): place for at, place in curve.locator(f".{axis}-tick").evaluate_all(script)
        }

    xs, ys = ticks("x"), ticks("y")
    expected = " ".join(f"{xs[step]},{ys[value]}" for step, value in points)
    assert curve.locator("polyline").get_attribute("points") == expected
    assert float(ys[2.0]) < float(ys[0.5])
    visitor.summary.get_by_text("Show as a table").click()
    assert visitor.rows(MARKUP) == [["Step", "Value"], ["0", "2"], ["100", "0.5"], ["400", "1"]]


def test_a_curve_shows_where_it_is_not_finite(visitor, tmp_path):
    values = {0: 2.0, 10: 1.0, 30: "nan", 40: "nan"}
    visitor.drop(write_events(tmp_path, *(scalar("loss", *point) for point in values.items())))
    expect(visitor.summary).to_contain_text("2 not finite, at steps 30 to 40")
    start = visitor.page.locator(".x-tick").get_by_text("30").get_attribute("x")
    assert visitor.page.locator(".gap").get_attribute("d").startswith(f"M{start} ")


def test_awkward_curves_stay_between_their_axes(visitor, tmp_path):
    series = {
        "one point": [(0, 0)],
        "flat": [(1, -7), (2, -7)],
        "wide": [(0, -3e38), (2**62, 3e38)],
        "tiny": [(1_000_000, 1e-40), (1_000_001, 3e-40)],
        "close": [(-5, 0.9999999), (5, 1.0)],
        "long": [(step, 1 / (1 + step)) for step in range(500)],
        "no numbers": [(0, "nan")],
    }
    events = [scalar(tag, *point) for tag, points in series.items() for point in points]
    visitor.drop(write_events(tmp_path, *events))
    expect(visitor.summary.get_by_role("img")).to_have_count(6)
    script = """curves => curves.map(curve => {
        const axes = [...curve.querySelectorAll(".axis")].at(-1).getBBox();
        const {points} = curve.querySelector("polyline");
        const labels = [...curve.querySelectorAll(".y-tick")].map(tick => tick.textContent);
        return points.length > 0 && labels.length > 1 && new Set(labels).size === labels.length &&
            [...points].every(({x, y}) => x > axes.x - 1 && x < axes.x + axes.width + 1 &&
                y > axes.y - 1 && y < axes.y + axes.height + 1);
    })"""
    assert visitor.summary.get_by_role("img").evaluate_all(script) == [True] * 6
    assert visitor.rows("Tags with no curve")[1][0] == "no numbers"
    assert visitor.fits_a_phone("curves")


def test_bars_are_as_long_as_run_times(visitor):
    visitor.type.fill("xla.AutotuningLog")
    visitor.paste_over("""
        results { run_time { nanos: 60000 } gemm { algorithm: 1 } }
        results { failure { kind: DISQUALIFIED msg: "too slow" } gemm { algorithm: 2 } }
        results { run_time { nanos: 15000 } gemm { algorithm: 3 } }
    """)
    bars = visitor.page.get_by_role("img", name="Run time of each config")
    expect(bars.locator(".axis-label")).to_have_text(["config", "run time (µs)"])
    expect(bars.locator(".value")).to_have_text(["15 µs", "60 µs"])
    short, long = (bar.bounding_box() for bar in bars.locator(".bar").all())
    tick = bars.locator(".ticks").get_by_text("60").bounding_box()
    assert long["width"] == pytest.approx(4 * short["width"], abs=2)
    assert long["x"] + long["width"] == pytest.approx(tick["x"] + tick["width"] / 2, abs=2)
    visitor.summary.get_by_text("Show as a table").click()
    assert [row[1:] for row in visitor.rows("Run times")] == [
        ["Run time (ns)", "Failure"],
        ["15,000", ""],
        ["60,000", ""],
        ["", "DISQUALIFIED: too slow"],
    ]
    assert visitor.fits_a_phone("bars")
