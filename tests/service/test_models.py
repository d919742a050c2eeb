"""Whole models: their archives and their contracts."""

import gzip
import io
import json
import shutil
import tarfile
from pathlib import Path

import pytest

import tfmodels
from tests.service.servers import problem

MODEL = Path(__file__).parents[1] / "savedmodel" / "fixtures" / "lookup"
DAMAGE = {
    "sound": lambda folder: None,
    "no variables": lambda folder: next(folder.glob("variables/*.data*")).unlink(),
    "no asset": lambda folder: shutil.rmtree(folder / "assets"),
    "cut graph": lambda folder: (folder / "saved_model.pb").write_bytes(b"\x08\x01\x12\x09a"),
}


def packed(folder, kind="gztar"):
    return Path(shutil.make_archive(folder.parent / "packed", kind, folder)).read_bytes()


def tar_of(members):
    with io.BytesIO() as content:
        with tarfile.open(fileobj=content, mode="w") as archive:
            for name, data in members.items():
                member = tarfile.TarInfo(name)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
        return content.getvalue()


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(MODEL, tmp_path / "model")


@pytest.mark.parametrize("kind", ["tar", "gztar", "zip"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_an_archive_gets_the_folders_verdict(send, folder, kind, damage):
    DAMAGE[damage](folder)
    report = send("validate", "model", packed(folder, kind)).json()
    assert report == tfmodels.validate_file(folder).model_dump()
    assert report["valid"] == (damage == "sound")


def test_a_final_slash_makes_an_archive_the_folder_itself(server, folder):
    shutil.copytree(folder, folder.parent / "outer" / "export")
    body = packed(folder.parent / "outer")
    assert server.post("/v1/validate?filename=outer.tgz", content=body).json()["valid"]
    assert not server.post("/v1/validate?filename=a/outer/", content=body).json()["valid"]


def test_an_archive_is_converted_as_its_main_file(server, folder):
    answer = server.post("/v1/convert?to=binary", content=packed(folder))
    assert tfmodels.loads(answer.content) == tfmodels.load(folder)


def test_an_archive_gets_the_folders_summary(send, folder):
    summary = send("inspect", "model.tar.gz", packed(folder)).json()
    assert summary["variables"]
    assert summary == tfmodels.summarize(folder).model_dump(mode="json")


@pytest.mark.parametrize("verb", ["validate", "inspect", "contract"])
def test_an_archive_is_held_to_the_limits(server, verb):
    member = tarfile.TarInfo("saved_model.pb")
    member.size = 129 << 20
    bomb = gzip.compress(member.tobuf()) + gzip.compress(bytes(1 << 20)) * 130
    document = problem(server.post(f"/v1/{verb}", content=bomb), 413)
    assert document["limit"] == "TFMODELS_MAX_BODY_BYTES"


@pytest.mark.parametrize("path", ["validate", "inspect", "inspect?count=1", "convert", "contract"])
@pytest.mark.parametrize("fault", ["no model", "cut", "escapes"])
def test_a_bad_archive_is_never_valid_and_never_a_500(server, folder, path, fault):
    body = {
        "no model": lambda: tar_of({"notes.txt": b"hello"}),
        "cut": lambda: packed(folder)[:-200],
        "escapes": lambda: tar_of({"../saved_model.pb": (MODEL / "saved_model.pb").read_bytes()}),
    }[fault]()
    response = server.post(f"/v1/{path}", content=body)
    if path == "validate":
        assert response.json()["valid"] is False
    else:
        assert problem(response, 422)["findings"]


@pytest.mark.parametrize("verb", ["validate", "inspect", "convert", "contract"])
def test_a_path_or_a_url_is_only_text(server, verb):
    for place in (str(MODEL), MODEL.as_uri(), f"{server.url}/v1/schemas/QueueItem"):
        response = server.post(f"/v1/{verb}", params={"filename": place}, content=place)
        assert response.json()["findings"][0]["severity"] == "error"
        assert "serving_default" not in response.text


def test_an_archives_files_do_not_lead_to_the_servers_own(server):
    config = f'model_config_list {{ config {{ name: "m" base_path: "{MODEL}" }} }}'.encode()
    checkpoint = f'model_checkpoint_path: "{MODEL}/variables/variables"'.encode()
    for body in (config, tar_of({"models.config": config}), tar_of({"checkpoint": checkpoint})):
        assert not server.post("/v1/inspect", content=body).json().get("variables")
    assert not server.post("/v1/validate", content=tar_of({"checkpoint": checkpoint})).json()[
        "valid"
    ]


@pytest.mark.parametrize("to", ["schema", "openapi", "example"])
def test_the_contract_is_that_of_the_library(send, folder, to):
    graph = (folder / "saved_model.pb").read_bytes()
    for body, model in ((packed(folder), folder), (graph, graph)):
        response = send("contract", "model", body, to=to)
        assert response.headers["content-type"] == "application/json"
        assert response.text == tfmodels.Contract.document(model, to)


def test_a_contract_that_cannot_be_made_says_why(server):
    body = (MODEL / "saved_model.pb").read_bytes()
    assert "$schema" in json.loads(server.post("/v1/contract", content=body).content)
    document = problem(server.post("/v1/contract?signature=serving_defualt", content=body), 422)
    assert "serving_default" in document["detail"]
    assert "'signature'" in problem(server.post("/v1/contract?signatur=a"), 422)["detail"]
    for other in (b"", b'node { name: "a" }', b"\xff"):
        problem(server.post("/v1/contract", content=other), 422)
