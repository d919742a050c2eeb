"""Folders as archives, and models with damage."""

import io
import tarfile
import zipfile

from tests.savedmodel.building import SHARD, copy_of, edit, flip

KINDS = ["tar", "tar.gz", "zip"]
DAMAGE = {
    "none": lambda folder: None,
    "flipped bit": lambda folder: flip(folder / SHARD, 3),
    "cut shard": lambda folder: edit(folder / SHARD, lambda data: data[:20]),
    "no shard": lambda folder: (folder / SHARD).unlink(),
    "cut graph": lambda folder: edit(folder / "saved_model.pb", lambda data: data[:-9]),
    "no asset": lambda folder: next((folder / "assets").iterdir()).unlink(),
}


def model(parent, damage="none"):
    folder = copy_of("lookup", parent)
    DAMAGE[damage](folder)
    return folder


def files_of(folder, prefix=""):
    return [
        (prefix + path.relative_to(folder).as_posix(), path.read_bytes())
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    ]


def packed(members, kind):
    """Each member is a name, or a TarInfo or a ZipInfo, with its content."""
    stream = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in members:
                archive.writestr(name, data)
    else:
        with tarfile.open(fileobj=stream, mode="w:gz" if kind == "tar.gz" else "w") as archive:
            for name, data in members:
                info = tarfile.TarInfo(name) if isinstance(name, str) else name
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return stream.getvalue()


def archive_of(folder, kind, prefix=""):
    path = folder.with_name(f"{folder.name}.{kind}")
    path.write_bytes(packed(files_of(folder, prefix), kind))
    return path
