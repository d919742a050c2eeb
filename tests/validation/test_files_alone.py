"""A file that belongs with others says what its verdict leaves out."""

import pytest

from tfmodels import validate


@pytest.mark.parametrize(
    ("text", "type", "words"),
    [
        ("graph_def {}", "MetaGraphDef", "not compared with the saver"),
        ('model_checkpoint_path: "a"', "CheckpointState", "that it names were not checked"),
    ],
)
def test_it_is_said_whatever_the_name(text, type, words):
    (sentence,) = validate(text, type).unchecked
    assert words in sentence
