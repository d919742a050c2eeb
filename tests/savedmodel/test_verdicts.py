"""What TensorFlow's loaders and sessions made of the public folders and graphs."""

import pytest

import tfmodels
from tests.reference_data import MANIFEST, SHARED, corpus, needs_shared, table

VERDICTS = table("loading/verdicts.tsv")
# Only Serving reads the warm-up file, and it refuses this one.
FOR_SERVING = "altered/junk_warmup"


@needs_shared
@pytest.mark.parametrize("row", VERDICTS, ids=lambda row: row["path"])
@pytest.mark.parametrize("target", [None, "2.22", "2.13", "1.15"])
def test_we_agree_with_tensorflow(row, target):
    report = tfmodels.validate_file(SHARED / "loading" / row["path"], target=target)
    errors = [finding for finding in report.findings if finding.severity == "error"]
    if row["path"] == FOR_SERVING:
        assert not report.valid
        errors = [each for each in errors if not (each.file or "").startswith("assets.extra/")]
    assert ("refuses" if errors else "loads") == row[target or "2.22"]


@needs_shared
def test_no_sound_model_of_the_corpus_gets_an_error():
    models = [row["path"] for row in MANIFEST if row["type"] == "tensorflow.SavedModel"]
    assert len(models) >= 4
    for path in [*map(corpus, models), SHARED / "reported/graphs/needs_text_ops"]:
        assert tfmodels.validate_file(path).valid, path


# The severities that each word of the `expected` column allows.
ALLOWED = {
    "clean": [set()],
    "no error": [set(), {"warning"}],
    "error": [{"error"}, {"error", "warning"}],
    "finding": [{"warning"}, {"error"}, {"error", "warning"}],
}


@needs_shared
@pytest.mark.parametrize("row", table("serving/folders.tsv"), ids=lambda row: row["folder"])
def test_valid_means_that_the_model_answers(row):
    findings = tfmodels.validate_file(SHARED / "serving/folders" / row["folder"]).findings
    assert {finding.severity for finding in findings} in ALLOWED[row["expected"]], findings


@needs_shared
@pytest.mark.parametrize(
    ("path", "rule", "words"),
    [
        ("serving/folders/keras3_saved_as_module", "uninitialized-variable", "model.export"),
        ("serving/folders/table_not_initialized", "uninitialized-table", "tables_initializer"),
        ("serving/folders/no_serve_tag", "no-serve-tag", "['serve'], not 'serve'"),
        ("serving/folders/sliced_float16", "variable-dtype", "cannot join"),
        ("public/tfx/keras2_with_optimizer", "needs-tf-keras", "2.16"),
        ("public/mediapipe/model.chkpt-0", "wrong-format", "old one-file"),
        ("cases/graph_checkpoint_mismatch", "missing-variable", "'encoder/w'"),
        ("cases/moved_checkpoint/run", "missing-file", "latest_checkpoint"),
        ("cases/shard_as_checkpoint/model.ckpt.data-00000-of-00001", "wrong-format", "shard"),
    ],
)
def test_the_finding_names_the_cause(path, rule, words):
    findings = tfmodels.validate_file(SHARED / path).findings
    assert {(each.rule, words in each.message) for each in findings} == {(rule, True)}


@needs_shared
def test_servings_own_models_are_clean():
    models = [row for row in table("public/cases.tsv") if row["path"].startswith("serving/saved")]
    assert len(models) == 4
    for row in models:
        assert tfmodels.validate_file(SHARED / "public" / row["path"]).findings == []
