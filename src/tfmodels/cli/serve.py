"""`tfmodels serve`."""

from pydantic import ValidationError

import tfmodels_api
from tfmodels.cli import status
from tfmodels.cli.terminal import complain


def run_service(host: str, port: int, workers: int | None) -> int:
    try:
        tfmodels_api.Settings()
    except ValidationError as error:
        for fault in error.errors():
            variable = "_".join(["TFMODELS", *map(str, fault["loc"][:1])]).upper()
            complain(variable, fault["msg"])
        return status.BAD_USAGE
    try:
        tfmodels_api.serve(host, port, workers)
    except SystemExit as end:
        if end.code in (None, status.FINE, status.TERMINATED):
            raise
        return status.BAD_USAGE  # uvicorn could not start, and has said why.
    return status.FINE
