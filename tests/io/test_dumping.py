"""Writing to streams."""

import gzip
import io

import pytest

import tfmodels

KERNEL = tfmodels.KernelDef(op="Relu")


def test_a_stream_gets_what_a_file_does_and_stays_open(tmp_path):
    tfmodels.write_records(tmp_path / "a.tfrecord.gz", [KERNEL] * 2)
    assert tfmodels.write_records(stream := io.BytesIO(), [KERNEL] * 2, compression="gzip") == 2
    assert stream.getvalue() == (tmp_path / "a.tfrecord.gz").read_bytes()
    tfmodels.dump(KERNEL, stream := io.BytesIO(), format="yaml")
    assert stream.getvalue() == tfmodels.dumps(KERNEL, "yaml")


def test_a_streams_name_gives_the_format_but_no_compression(tmp_path):
    with gzip.open(tmp_path / "a.json.gz", "wb") as stream:
        tfmodels.dump(KERNEL, stream)
    assert gzip.decompress((tmp_path / "a.json.gz").read_bytes()) == b'{"op":"Relu"}'


def test_a_raw_stream_that_takes_little_at_a_time_gets_all():
    taken = bytearray()

    class Slow(io.RawIOBase):
        def write(self, data):
            taken.append(data[0])
            return 1

    tfmodels.dump(KERNEL, Slow(), format="binary")
    assert taken == bytes(KERNEL)


def test_what_cannot_be_written_to_is_named():
    with pytest.raises(ValueError, match="the stream does not tell the format"):
        tfmodels.dump(KERNEL, io.BytesIO())
    with pytest.raises(TypeError, match="'wb'"):
        tfmodels.dump(KERNEL, io.StringIO(), format="json")
    with pytest.raises(OSError, match="a URL can only be read"):
        tfmodels.dump(KERNEL, "memory://a.json")
