"""Small .proto files, and the ways to load them."""

from google.protobuf import descriptor_pool, message_factory

from tfmodels.dynamic import load_protos

JOB = """
syntax = "proto3";
package acme;
import "google/protobuf/any.proto";
import "tensorflow/core/framework/tensor.proto";

// One piece of work.
message Job {
  // What it runs on,
  // as a tensor.
  tensorflow.TensorProto input = 1;
  string name = 2;  // Unique in its queue.
  Urgency urgency = 3;
  repeated Step steps = 4;
  google.protobuf.Any details = 5;
  map<string, Job> children = 6;
}
message Step { string command = 1; int64 retries = 2; }
// How soon a job runs.
enum Urgency {
  URGENCY_LOW = 0;
  URGENCY_HIGH = 1;  // Before all others.
}
"""
JOB_TEXT = """
name: "nightly" urgency: URGENCY_HIGH steps { command: "train" retries: 2 }
input { dtype: DT_FLOAT tensor_shape {} float_val: 1.5 }
details { [type.googleapis.com/acme.Step] { command: "clean" } }
"""


def write(folder, files):
    """The paths of the files, which are given by their names in the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [folder / name for name in files]


def load_source(folder, source):
    return load_protos(*write(folder, {"source.proto": source}))


def google_class(registry, name):
    """Google's class for a type, built from the same files."""
    pool = descriptor_pool.DescriptorPool()
    for file in registry.files_for(name):
        pool.AddSerializedFile(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))
