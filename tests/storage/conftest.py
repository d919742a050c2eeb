import subprocess
import sys
import uuid

import pytest

_SERVER = """
import sys
from moto.server import ThreadedMotoServer
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def s3():
    """A stand-in for S3 on loopback. The environment sends every client there, also a worker's."""
    pytest.importorskip("s3fs")
    pytest.importorskip("moto")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen([sys.executable, "-c", _SERVER], **pipes) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{int(server.stdout.readline())}",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_PROXY": "127.0.0.1",
        }.items():
            patch.setenv(name, value)
        yield
        server.kill()


@pytest.fixture(params=["memory", "s3"])
def upload(request):
    """Copies a file or a folder into a new bucket, and gives its URL."""
    fsspec = pytest.importorskip("fsspec")
    if request.param == "s3":
        request.getfixturevalue("s3")
    system, bucket = fsspec.filesystem(request.param), uuid.uuid4().hex
    system.mkdir(bucket)

    def upload(path):
        for file in [path] if path.is_file() else filter(type(path).is_file, path.rglob("*")):
            name = file.relative_to(path.parent).as_posix()
            system.pipe_file(f"{bucket}/{name}", file.read_bytes())
        return f"{request.param}://{bucket}/{path.name}"

    upload.system = system
    return upload
