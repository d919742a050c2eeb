"""A folder or an archive gets the verdict that the command gives."""

import re
import shutil

import pytest
from playwright.sync_api import expect

import tfmodels
from tests.reference_data import corpus
from tests.service.page.visitor import BINARY_GRAPH
from tfmodels_api.settings import Settings


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(corpus("../loading/altered/no_fingerprint"), tmp_path / "ranker" / "1")


def sees_the_report_on(visitor, path):
    report = tfmodels.validate_file(path)
    tone = "warning" if report.findings or report.unchecked else "valid"
    headline = "^Valid " if report.valid else "^Not a valid "
    expect(visitor.verdict).to_contain_text(path.name)
    visitor.sees(re.compile(headline), tone if report.valid else "error")
    items = visitor.findings.get_by_role("listitem")
    expect(items).to_have_count(len(report.findings))
    for finding in report.findings:
        item = items.filter(has_text=finding.message).filter(has_text=finding.file or "")
        expect(item).to_have_count(1)
    return report


def test_a_sound_folder_is_green_and_its_model_is_converted(visitor, model):
    visitor.drop(model.parent)
    visitor.sees("Valid tensorflow.SavedModel", "valid")
    expect(visitor.page.locator("#source")).to_contain_text("ranker/")
    variables = tfmodels.summarize(model).variables
    assert [row[0] for row in visitor.rows("Variables")[1:]] == [each.name for each in variables]
    visitor.convert("binary")
    saved = tfmodels.loads(visitor.save(visitor.download)[1], "SavedModel")
    assert saved == tfmodels.load(model / "saved_model.pb")


@pytest.mark.parametrize("way", ["drop", "pick", "gztar"])
def test_missing_variables_are_red(visitor, tmp_path, way):
    path = corpus("../loading/altered/no_data").resolve()
    if way == "gztar":
        path = tmp_path / shutil.make_archive(tmp_path / path.name, way, path.parent, path.name)
    (visitor.pick if way == "pick" else visitor.drop)(path)
    assert not sees_the_report_on(visitor, path).valid
    visitor.photograph(f"folder-{way}")


def test_a_frozen_graph_is_no_saved_model(visitor, tmp_path):
    (tmp_path / "saved_model.pb").write_bytes(BINARY_GRAPH)
    visitor.drop(tmp_path)
    assert not sees_the_report_on(visitor, tmp_path).valid


def test_an_empty_version_is_seen_or_said_to_be_unseen(visitor, model):
    (model.parent / "2").mkdir()
    visitor.drop(model.parent)
    assert not sees_the_report_on(visitor, model.parent).valid
    visitor.pick(model.parent)
    visitor.sees("Valid tensorflow.SavedModel, as far as it was checked", "warning")
    expect(visitor.verdict).to_contain_text("leaves out empty folders")


def test_a_model_that_serving_would_not_find(visitor, model):
    model.rename(model.parent / "v0.1")
    visitor.drop(model.parent)
    visitor.sees("A folder with no saved_model.pb in it", "error")
    expect(visitor.findings).to_contain_text("whole numbers")


def test_checkpoints_with_long_names_among_many_files(visitor, model, tmp_path):
    """A browser lists a folder in batches of 100, and a tar's header holds 100 bytes of a name."""
    folder, prefix = model / "variables", "größe " * 20
    for file in list(folder.iterdir()):
        file.rename(folder / file.name.replace("variables", prefix))
    (folder / "checkpoint").write_text(f'model_checkpoint_path: "{prefix}"', encoding="utf-8")
    for number in range(120):
        (folder / f"n:{number}").touch()
    visitor.drop(folder)
    assert sees_the_report_on(visitor, folder).valid
    expect(visitor.verdict).to_contain_text("Valid checkpoint")
    expect(visitor.page.locator("#unshown")).to_contain_text("A folder of 123 files.")
    expect(visitor.conversion).to_be_hidden()


def test_a_folder_over_the_limit_is_not_green(visitor, model):
    with (model / "large").open("wb") as file:
        file.truncate(Settings.model_fields["max_body_bytes"].default)
    visitor.drop(model.parent)
    visitor.sees("Valid tensorflow.SavedModel, as far as it was checked", "warning")
    expect(visitor.verdict).to_contain_text("Only 1/saved_model.pb was checked")
    expect(visitor.summary).to_contain_text("serving_default")
