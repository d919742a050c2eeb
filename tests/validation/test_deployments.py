"""`mounts`: a Serving config against the folders of its models."""

import shutil

import pytest

from tests.checks.case import summary
from tests.checks.rules.config_cases import FIRST, PLATFORM, labelled, model, models
from tests.cli.running import tfmodels
from tests.savedmodel.building import EXPORT
from tfmodels import check, loads, validate, validate_file

TYPE = "ModelServerConfig"
SOUND = """meta_graphs {
  meta_info_def { tags: "serve" }
  graph_def { node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } } }
  signature_def { key: "serving_default" value {
    inputs { key: "x" value { name: "x:0" dtype: DT_FLOAT } }
    outputs { key: "y" value { name: "x:0" dtype: DT_FLOAT } }
  } }
}"""


@pytest.fixture
def export(tmp_path):
    """The model `tea`, whose version 2 is broken."""
    for version in (1, 2, 9, 10):
        folder = tmp_path / "export" / "tea" / str(version)
        folder.mkdir(parents=True)
        text = SOUND.replace('op: "', 'input: "^gone" op: "') if version == 2 else SOUND
        (folder / "saved_model.pbtxt").write_text(text)
    return tmp_path / "export"


def judged(config, export, base="/srv", **options):
    return validate(config, TYPE, mounts={base: export}, **options)


BROKEN = "error unknown-input /metaGraphs/0/graphDef/node/0/input/0"


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (labelled("", 10), ()),
        (labelled("latest { num_versions: 2 }", 9, 10), ()),
        (labelled("specific { versions: [1, 9] }", 1), ()),
        (labelled("latest { num_versions: 3 }"), (BROKEN,)),
        (labelled("all {}", 1), (BROKEN,)),
        (labelled("", 9), (f"error model-version {FIRST}/versionLabels/v9",)),
        (labelled("", 11), (f"error model-version {FIRST}/versionLabels/v11",)),
        (
            labelled("specific { versions: [1, 3] }", 3),
            (f"error model-version {FIRST}/modelVersionPolicy/specific/versions/1",),
        ),
        (models(model(base="/srv//milk/../tea/")), ()),
        (models(model(base="/srv/milk")), (f"error model-base-path {FIRST}/basePath",)),
        (models(model(base="/srv/tea/1")), (f"error model-version {FIRST}/basePath",)),
        (models(model(base="/srv")), (f"error model-version {FIRST}/basePath",)),
        (models(model(base="/srvx/tea")), (f"warning model-base-path {FIRST}/basePath",)),
        (models(model(base="/srv/../tea")), (f"warning model-base-path {FIRST}/basePath",)),
    ],
)
def test_only_what_the_policy_loads_is_judged(export, config, expected):
    report = judged(config, export)
    assert summary(report.findings) == expected
    assert all(finding.line for finding in report.findings)
    assert summary(check(loads(config, TYPE), mounts={"/srv": export})) == expected


def test_the_report_says_what_was_left_out(export):
    (alone,) = validate(labelled(""), TYPE).unchecked
    assert "folders" in alone
    assert any("no policy loads" in each for each in judged(labelled(""), export).unchecked)
    assert "not used" in validate("bus_id: 1", "DeviceLocality", mounts={"/": export}).unchecked[0]


def test_the_longest_base_wins_and_may_be_a_url(export, tmp_path):
    mounts = {"gs://bucket": tmp_path, "gs://bucket/a/": export / "tea"}
    assert validate(models(model(base="gs://bucket/a")), TYPE, mounts=mounts).findings == []


def test_an_empty_folder_or_a_file_is_a_version_to_serving(export):
    (export / "tea" / "11").mkdir()
    (export / "tea" / "12").write_text("")
    found = judged(labelled("latest { num_versions: 2 }"), export).findings
    assert [(finding.rule, finding.file) for finding in found] == [
        ("missing-file", str(export / "tea" / "11")),
        ("version-name", str(export / "tea" / "12")),
    ]


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive(export, kind):
    archive = shutil.make_archive(str(export), kind, export)
    assert judged(labelled(""), archive).valid
    (finding,) = judged(labelled("all {}"), archive).findings
    assert finding.file == f"{archive}/tea/2/saved_model.pbtxt"


@pytest.mark.parametrize("base", ["/srv", "/srv/tea"])
def test_an_archive_that_wraps_its_models_in_a_folder(export, base):
    archive = shutil.make_archive(str(export), "tar", export.parent, "export")
    assert judged(labelled("", 10), archive, base).findings == []


def test_the_options_reach_the_models(export, tmp_path):
    assert judged(labelled("all {}"), export, disable=["unknown-input"]).valid
    shutil.copytree(export / "tea" / "1", tmp_path / "elsewhere")
    (export / "tea" / "11").symlink_to(tmp_path / "elsewhere")
    assert judged(labelled(""), export).valid
    assert [one.rule for one in judged(labelled(""), export, untrusted=True).findings] == [
        "outside-folder"
    ]


def test_a_mount_that_is_not_there_raises(tmp_path):
    with pytest.raises(FileNotFoundError):
        judged(labelled(""), tmp_path / "absent")


def test_the_command_names_the_file_at_fault(export, monkeypatch):
    monkeypatch.chdir(export.parent)
    policy = f"{PLATFORM} model_version_policy {{ all {{}} }}"
    (export.parent / "models.config").write_text(models(model(policy)))
    result = tfmodels("validate", "models.config", "--mount", "/srv=export")
    assert result.status == 1
    assert result.err.startswith("export/tea/2/saved_model.pbtxt:3:")


def test_mounts_that_are_not_used_are_never_passed_over_in_silence(tmp_path):

    assert "mounts were not used" in validate_file(EXPORT, mounts={"/m": tmp_path}).unchecked[0]
    for flags in (["--dataset"], ["--mount", "/m=b"]):
        assert (
            tfmodels("validate", EXPORT / "1/saved_model.pb", "--mount", "/m=a", *flags).status == 2
        )
