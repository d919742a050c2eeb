"""From a REST body with one image to its PredictRequest, beside a hand-written model."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy
from pydantic import BaseModel, Field

import tfmodels
from tfmodels.proto.tensorflow import MetaGraphDef
from tfmodels.proto.tensorflow.serving import PredictRequest
from tools.bench.measure import best_times, print_row

_SHAPE = (224, 224, 3)


class _FloatImages(BaseModel):
    instances: list[list[list[list[float]]]]


class _ByteImages(BaseModel):
    instances: list[list[list[list[Annotated[int, Field(ge=0, le=255)]]]]]


def _by_hand(model: Any, array_type: str, body: bytes) -> PredictRequest:
    images = numpy.array(model.model_validate_json(body).instances, array_type)
    return PredictRequest(inputs={"image": tfmodels.from_numpy(images)})


def _by_contract(contract: tfmodels.Contract, body: bytes) -> Any:
    return contract.Request.model_validate_json(body).to_message()


def _contract(dtype: str) -> tfmodels.Contract:
    shape = {"dim": [{"size": size} for size in (-1, *_SHAPE)]}
    signature = {
        "inputs": {"image": {"name": "image:0", "dtype": dtype, "tensorShape": shape}},
        "outputs": {"scores": {"name": "scores:0", "dtype": "DT_FLOAT"}},
    }
    model = MetaGraphDef.model_validate({"signatureDef": {"serving_default": signature}})
    return tfmodels.contract_for(model)


def report(scratch: Path, rounds: int) -> bool:
    """Whether the contract is at least as fast, with the garbage collector on as users have it."""
    generator = numpy.random.default_rng(0)
    pixels = generator.integers(0, 256, (1, *_SHAPE))
    cases = (
        ("DT_FLOAT", "float32", _FloatImages, (pixels / 255).astype("float32")),
        ("DT_UINT8", "uint8", _ByteImages, pixels),
    )
    print("\nA REST body with one 224 x 224 x 3 image, to its PredictRequest, in milliseconds\n")
    print_row(["Dtype", "Body", "Collector", "Contract", "pydantic, NumPy and from_numpy"])
    print_row(["---"] * 5)
    holds = True
    for dtype, array_type, model, image in cases:
        body = json.dumps({"instances": image.tolist()}).encode()
        jobs = {
            "ours": partial(_by_contract, _contract(dtype), body),
            "theirs": partial(_by_hand, model, array_type, body),
        }
        ours, theirs = (tfmodels.to_numpy(job().inputs["image"]) for job in jobs.values())
        assert ours.dtype == theirs.dtype and numpy.array_equal(ours, theirs)
        for is_paused in (False, True):
            best = best_times(jobs, 3 * rounds, is_paused)
            times = [f"{1000 * seconds:.1f}" for seconds in best.values()]
            print_row([dtype, f"{len(body) / 1e6:.1f} MB", "off" if is_paused else "on", *times])
            holds &= is_paused or best["ours"] <= best["theirs"]
    return holds
