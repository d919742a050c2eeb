"""`tfmodels serve`."""

import os
from typing import Annotated

import typer
from pydantic import ValidationError

from tfmodels.cli import options, status
from tfmodels.cli.terminal import complain


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The number of processes.")
    ] = None,
    root_path: Annotated[
        str, typer.Option(metavar="PREFIX", help="The prefix under which a proxy offers it.")
    ] = "",
    cors_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Let this origin's pages call it. May be repeated."),
    ] = None,
    proto: options.Proto = None,
    proto_include: options.ProtoInclude = None,
    proto_module: options.ProtoModule = None,
) -> int:
    """Start the REST service. Its page is at /, and its API docs at /docs.

    \b
    Examples:
      tfmodels serve
      tfmodels serve --host 0.0.0.0 --port 8080 --workers 4
      tfmodels serve --proto protos/ --root-path /tfmodels
    """
    flags = {
        "root_path": root_path,
        "cors_origins": ",".join(cors_origin or ()),
        "protos": os.pathsep.join(proto or ()),
        "proto_includes": os.pathsep.join(proto_include or ()),
        "proto_modules": ",".join(proto_module or ()),
    }
    return run_service(host, port, workers, flags)


_FLAG_BY_SETTING = {"root_path": "--root-path", "cors_origins": "--cors-origin"}


def run_service(host: str, port: int, workers: int | None, flags: dict[str, str]) -> int:
    """`flags` are settings by name. Each server process reads them from the environment."""
    import tfmodels_api  # Here, so that `tfmodels --help` does not load FastAPI.

    given = {setting: value for setting, value in flags.items() if value}
    try:
        settings = tfmodels_api.Settings(**given)  # type: ignore[arg-type]
    except ValidationError as error:
        for fault in error.errors():
            setting = str(fault["loc"][0])
            source = _FLAG_BY_SETTING[setting] if setting in given else _variable(setting)
            complain(source, fault["msg"].removeprefix("Value error, "))
        return status.BAD_USAGE
    # A bad .proto file is refused here, and not with a traceback by each server process.
    protos, includes = list(map(str, settings.protos)), map(str, settings.proto_includes)
    options.registry_of(protos, includes, settings.proto_modules)
    os.environ.update({_variable(setting): value for setting, value in given.items()})
    try:
        tfmodels_api.serve(host, port, workers)
    except SystemExit as end:
        if end.code in (None, status.FINE, status.TERMINATED):
            raise
        return status.BAD_USAGE  # uvicorn could not start, and has said why.
    return status.FINE


def _variable(setting: str) -> str:
    return f"TFMODELS_{setting.upper()}"
