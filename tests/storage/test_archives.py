"""An archive stands for the folder in it."""

import gzip
import io
import random
import stat
import tarfile
import zipfile

import pytest

import tfmodels
from tests.cli.running import tfmodels as command
from tests.savedmodel.building import EXPORT, SHARD, write_checkpoint
from tests.storage.packing import DAMAGE, KINDS, archive_of, files_of, model, packed
from tfmodels import Limits, validate, validate_file
from tfmodels.formats.checksums import masked_checksum
from tfmodels.io.places import archive_in
from tfmodels.storage import gzip_file

every_kind = pytest.mark.parametrize("kind", KINDS)


def found(report):
    return [(each.severity, each.rule, each.file) for each in report.findings]


@every_kind
@pytest.mark.parametrize("damage", DAMAGE)
def test_an_archive_gets_the_report_of_its_folder(tmp_path, kind, damage):
    folder = model(tmp_path, damage)
    expected, archive = validate_file(folder), archive_of(folder, kind, "./")
    assert expected.valid == (damage == "none")
    assert validate_file(archive) == validate(archive) == validate(archive.read_bytes()) == expected
    with archive.open("rb") as stream:
        assert validate(stream) == expected


@every_kind
@pytest.mark.parametrize("prefix", ["name/", "name/1/", "a/b/name/7/"])
@pytest.mark.parametrize(
    ("damage", "file"), [("cut shard", SHARD), ("cut graph", "saved_model.pb")]
)
def test_a_finding_names_the_member(tmp_path, kind, prefix, damage, file):
    report = validate_file(archive_of(model(tmp_path, damage), kind, prefix))
    assert found(report) == [("error", "damaged", prefix + file)]


def test_each_model_of_an_archive_is_judged_but_none_is_picked_for_reading(tmp_path):
    sound, cut = model(tmp_path / "a"), model(tmp_path / "b", "cut shard")
    path = tmp_path / "both.tar"
    path.write_bytes(packed(files_of(sound, "a/1/") + files_of(cut, "b/1/"), "tar"))
    assert found(validate_file(path)) == [("error", "damaged", f"b/1/{SHARD}")]
    with pytest.raises(tfmodels.DecodeError, match="several models"):
        tfmodels.list_variables(path)


@every_kind
def test_every_call_takes_an_archive(tmp_path, kind):
    path = tmp_path / f"export.{kind}"
    path.write_bytes(packed(files_of(EXPORT, "export/"), kind))
    assert tfmodels.summarize(path) == tfmodels.summarize(EXPORT)
    assert tfmodels.summarize(path.read_bytes()) == tfmodels.summarize(EXPORT)
    assert tfmodels.load(io.BytesIO(path.read_bytes())) == tfmodels.load(EXPORT / "3")
    assert tfmodels.diff(EXPORT / "2", path) == tfmodels.diff(EXPORT / "2", EXPORT / "3")
    ours, theirs = tfmodels.read_variables(path), tfmodels.read_variables(EXPORT)
    assert {k: v.tolist() for k, v in ours.items()} == {k: v.tolist() for k, v in theirs.items()}
    request = tfmodels.model_for("PredictRequest")()
    assert tfmodels.check(request, model=path) == tfmodels.check(request, model=EXPORT) != []
    assert command("inspect", path).status == command("validate", path).status == 0


def test_the_command_names_the_archive_and_the_member(tmp_path):
    archive = archive_of(model(tmp_path, "cut shard"), "zip", "name/1/")
    result = command("validate", archive)
    assert result.status == 1 and f"{archive}/name/1/{SHARD}:byte 20: error" in result.err


def test_a_name_with_a_slash_makes_the_top_the_folder():
    data = packed(files_of(EXPORT / "1", "v0.1/"), "tar")
    assert validate(data, filename="ranker.tar").valid
    (finding,) = validate(data, filename="ranker/").findings
    assert "ranker/v0.1 is a model, but no version" in finding.message
    with pytest.raises(tfmodels.DecodeError, match="whole numbers"):
        tfmodels.summarize(data, name="ranker/")
    assert validate(packed(files_of(EXPORT), "tar"), filename="export/") == validate_file(EXPORT)


def test_a_checkpoint_in_an_archive(tmp_path):
    (tmp_path / "run").mkdir()
    write_checkpoint(tmp_path / "run/ckpt", bytes(8), "DT_FLOAT", [2])
    archive = archive_of(tmp_path / "run", "tar.gz")
    assert validate_file(archive) == validate_file(tmp_path / "run")
    assert tfmodels.read_variables(archive)["x"].tolist() == [0, 0]


def special(kind, name, type):
    if kind == "zip":
        member = zipfile.ZipInfo(name)
        member.external_attr = stat.S_IFLNK << 16
    else:
        member = tarfile.TarInfo(name)
        member.type, member.linkname = type, "saved_model.pb"
    return member


@every_kind
@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("name", "type", "why"),
    [
        ("/assets/a", None, "absolute"),
        ("C:/assets/a", None, "absolute"),
        ("assets/../../a", None, "'..'"),
        ("saved_model.pb", None, "twice"),
        ("./variables//variables.index", None, "twice"),
        ("saved_model.pb/a", None, "twice"),
        ("variables", None, "twice"),
        ("assets/a", tarfile.SYMTYPE, "link"),
        ("assets/a", tarfile.LNKTYPE, "link"),
    ],
)
def test_a_member_that_cannot_be_trusted_is_an_error(tmp_path, kind, name, type, why):
    member = special(kind, name, type) if type else name
    path = tmp_path / "model"
    path.write_bytes(packed([*files_of(EXPORT / "1"), (member, b"")], kind))
    report = validate_file(path)
    assert found(report) == [("error", "archive-member", name)]
    assert why in report.findings[0].message
    assert not validate_file(path, disable=["archive-member"]).valid
    with pytest.raises(tfmodels.DecodeError, match=why):
        tfmodels.read_variables(path)
    assert command("inspect", path).status == command("convert", path).status == 1


def test_archives_as_macos_and_powershell_write_them():
    files = files_of(EXPORT / "1", "model/")
    extras = [("__MACOSX/model/._saved_model.pb", b"\0\5"), ("model/._variables", b"\0\5")]
    backslashed = [(name.replace("/", "\\"), data) for name, data in files]
    for data in (packed(extras + files, "tar.gz"), packed(backslashed, "zip")):
        assert validate(data) == validate_file(EXPORT / "1")


@every_kind
def test_no_cut_archive_is_valid(kind):
    data = packed(files_of(EXPORT / "1"), kind)
    last_header = len(data.rstrip(b"\0")) if kind == "tar" else len(data)
    for size in (*range(512, last_header, 512), last_header - 1):
        assert found(validate(data[:size])) == [("error", "damaged", None)], size


@pytest.mark.parametrize("kind", ["tar.gz", "zip"])
def test_a_flipped_bit_never_raises_and_never_changes_a_file_unnoticed(kind):
    files = [*files_of(EXPORT / "1"), ("notes", random.Random(1).randbytes(300))]
    data, chance = packed(files, kind), random.Random(2)
    for place in chance.sample(range(len(data)), 150):
        damaged = data[:place] + bytes([data[place] ^ 1 << chance.randrange(8)]) + data[place + 1 :]
        if validate(damaged, checks=False).valid and kind == "zip":
            with zipfile.ZipFile(io.BytesIO(damaged)) as archive:
                assert archive.testzip() is None
        elif validate(damaged, checks=False).valid:
            assert gzip.decompress(damaged) == gzip.decompress(data)


def test_a_damaged_header_does_not_pass_for_the_end():
    data = bytearray(packed([*files_of(EXPORT / "1"), ("assets/last", b"a")], "tar"))
    data[data.index(b"assets/last")] ^= 1
    assert found(validate(data)) == [("error", "damaged", None)]


class Counted(io.BytesIO):
    bytes_read = 0

    def read(self, size=-1):
        data = super().read(size)
        self.bytes_read += len(data)
        return data


@every_kind
@pytest.mark.parametrize("limit", ["archive_members", "archive_bytes", "record_bytes"])
def test_an_archive_past_a_limit_is_refused_before_it_is_read(kind, limit):
    large = [("large", random.Random(1).randbytes(1 << 21))]
    stream = Counted(packed(files_of(EXPORT / "1") + large, kind))
    report = validate(stream, limits=Limits(**{limit: 4 if "members" in limit else 1 << 20}))
    assert found(report) == [("error", "too-large", None)]
    assert stream.bytes_read < 1 << 18


def test_a_header_cannot_claim_the_memory():
    header = tarfile.TarInfo("pax")
    header.type, header.size = tarfile.XHDTYPE, 1 << 32
    assert found(validate(header.tobuf() + bytes(1024))) == [("error", "too-large", None)]


@pytest.mark.parametrize("kind", ["tar.gz", "zip"])
def test_an_archive_is_read_at_most_twice(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(gzip_file, "_KEPT_START", 1 << 21)
    values = bytes(byte & 63 for byte in random.Random(1).randbytes(1 << 20)) * 8
    write_checkpoint(tmp_path / "ckpt", values, "DT_UINT8", [len(values)])
    stream = Counted(packed(files_of(tmp_path), kind))
    assert validate(stream).valid
    assert stream.bytes_read <= 2 * len(stream.getvalue()) + (1 << 17)


def test_a_gzip_file_is_read_at_any_place(monkeypatch):
    for name, value in {"_KEPT_START": 500, "_PIECE": 300, "_MOST_BOOKMARKS": 8}.items():
        monkeypatch.setattr(gzip_file, name, value)
    chance = random.Random(3)
    content = bytes(chance.choices(b"abc", k=90_000))
    joined = gzip.compress(content[:40_000]) + gzip.compress(content[40_000:]) + bytes(9)
    stream = io.BufferedReader(gzip_file.SeekableGzip(io.BytesIO(joined)), 64)
    for _ in range(300):
        start, size = chance.randrange(91_000), chance.randrange(2000)
        stream.seek(start)
        assert stream.read(size) == content[start : start + size]


@pytest.mark.parametrize("kind", ["tar.gz", "zip"])
def test_a_member_that_is_opened_for_each_variable_is_not_unpacked_each_time(kind):
    values = bytes(byte & 63 for byte in random.Random(1).randbytes(1 << 21))
    stream = Counted(packed([("other", b"abc"), ("shard", values)], kind))
    shard = archive_in(stream).top / "shard"
    for start in random.Random(2).sample(range(len(values)), 40):
        with shard.open() as opened:
            opened.seek(start)
            assert opened.read(99) == values[start : start + 99]
    assert stream.bytes_read < 2 * len(stream.getvalue())


def header(name, size=0, /, **pax):
    info = tarfile.TarInfo(name)
    info.size, info.pax_headers = size, {f"GNU.sparse.{key}": each for key, each in pax.items()}
    return info.tobuf(tarfile.PAX_FORMAT)


def test_headers_cannot_multiply_in_memory():
    files = files_of(EXPORT / "1")
    shared = tarfile.TarInfo.create_pax_global_header
    assert validate(shared({"comment": "f" * 40}) + packed(files, "tar")).valid  # As git writes.
    deep = [(f"{number}/{'a/' * 60}file", b"") for number in range(200)]
    for data in (
        shared({f"key{number}": "" for number in range(500)}) + packed(files, "tar"),
        packed([*files, ("a" * (1 << 21), b"")], "tar"),
        packed(files + deep, "tar"),
        packed(files + deep, "zip"),
    ):
        assert found(validate(data)) == [("error", "too-large", None)]


@pytest.mark.parametrize(
    ("map", "size", "expected"),
    [
        ("0,12,4096,500,9000,0", 9000, []),
        ("0,512", 1 << 30, [("error", "archive-member", "extra")]),
        ("0,9000", 9000, [("error", "damaged", None)]),
        ("100,12,0,500", 9000, [("error", "damaged", None)]),
        ("0,1", 1 << 30, [("error", "archive-member", "extra")]),
        ("0,0", 9000, [("error", "damaged", None)]),
    ],
)
def test_a_sparse_member(map, size, expected):
    member = header("extra", 512, map=map, size=str(size)) + bytes(512)
    assert found(validate(member + packed(files_of(EXPORT / "1"), "tar"))) == expected


def test_a_tar_file_of_the_oldest_format():
    first = bytearray(header("empty"))
    first[257:265], first[148:156] = bytes(8), b" " * 8
    first[148:156] = b"%06o\0 " % sum(first)
    assert validate(bytes(first) + packed(files_of(EXPORT / "1"), "tar")).valid


def test_bytes_after_a_gzip_file_are_named():
    report = validate(packed(files_of(EXPORT / "1"), "tar.gz") + b"\n")
    assert "other bytes follow" in report.findings[0].message


def test_a_zip_that_does_not_say_that_its_names_are_utf8():
    data = packed([("voc__b.txt", b"")], "zip").replace(b"voc__b", "vocäb".encode())
    assert list(archive_in(data).files) == ["vocäb.txt"]


@pytest.mark.parametrize("length", [0x04034B50, 0x06054B50])
def test_a_record_whose_length_spells_a_zip_is_no_archive(length):
    start = length.to_bytes(8, "little")
    assert archive_in(start + masked_checksum(start).to_bytes(4, "little") + bytes(99)) is None


def test_a_model_cannot_hide_in_the_folder_of_macos():
    hidden = [("__MACOSX/saved_model.pb", b"\xff")]
    assert not validate(packed(files_of(EXPORT / "1", "model/") + hidden, "zip")).valid


def test_a_checkpoint_beside_a_model_is_said_to_be_unchecked():
    files = [*files_of(EXPORT / "1", "good/"), ("bad/variables/variables.index", b"")]
    assert "'bad/variables/variables.index'" in validate(packed(files, "tar")).unchecked[-1]


def test_a_member_of_a_tar_file_that_comes_through_a_pipe():
    data = packed([("model", (EXPORT / "1/saved_model.pb").read_bytes())], "tar")
    with tarfile.open(fileobj=io.BytesIO(data), mode="r|") as archive:
        assert validate(archive.extractfile(archive.next())).valid


def test_bytes_are_no_path():
    with pytest.raises(TypeError, match="a path or a binary stream"):
        validate_file(bytes(EXPORT))


@pytest.mark.parametrize("prefix", ["", "name/"])
def test_load_reads_the_latest_version_in_an_archive(tmp_path, prefix):
    path, older = tmp_path / "model.tar", (f"{prefix}9/saved_model.pb", b"")
    path.write_bytes(packed([older, *files_of(EXPORT / "1", f"{prefix}10/")], "tar"))
    assert tfmodels.load(path) == tfmodels.load(EXPORT / "1")
    path.write_bytes(packed([older, (f"{prefix}10/other", b"")], "tar"))
    with pytest.raises(tfmodels.DecodeError, match="the latest version"):
        tfmodels.load(path)


def test_a_member_that_gnu_tar_would_unpack_differently():
    hidden = header("saved_model.pb")
    prefixed = bytearray(hidden)
    prefixed[257:265], prefixed[345:346], prefixed[148:156] = b"ustar  \0", b"x", b" " * 8
    prefixed[148:156] = b"%06o\0 " % sum(prefixed)
    for member in (header("a/", 512) + hidden, header("ä/", 512) + hidden, bytes(prefixed)):
        report = validate(member + packed(files_of(EXPORT / "1"), "tar"))
        assert [each.rule for each in report.findings] == ["archive-member"]
