"""From a request to its answer: receive the body, have the job done, and render the result."""

import asyncio
import functools
import itertools
import json
import traceback
from collections.abc import Callable

from fastapi import Request, Response

from tfmodels import FORMATS, Registry
from tfmodels_api.bodies import receive_body
from tfmodels_api.buffers import SMALL_BYTES, Buffer, LargeResponse, Share
from tfmodels_api.media import bare, input_format
from tfmodels_api.problems import Problem, bad_content, over_limit
from tfmodels_api.settings import Settings
from tfmodels_api.uploads import MULTIPART, Upload
from tfmodels_api.work.jobs import SETTING_BY_RULE, Job, Result, convert
from tfmodels_api.work.parameters import ContractParameters, ReadingParameters
from tfmodels_api.work.scheduler import Scheduler

TYPE_HEADER = "Tfmodels-Type"
LOSSES_HEADER = "Tfmodels-Warnings"
FINDINGS_HEADER = "Tfmodels-Findings"
# nginx allows 4 KiB for all of an answer's headers.
_FINDINGS_HEADER_BYTES = 3000


class Service:
    def __init__(self, settings: Settings, registry: Registry) -> None:
        self._settings = settings
        self._buffer = Buffer(settings)
        self.scheduler = Scheduler(settings, registry)

    async def answer(
        self,
        request: Request,
        call: Callable[..., Result],
        asked: ReadingParameters | ContractParameters,
        type: str | None,
        media_type: str = "application/json",
    ) -> Response:
        """Raises `Problem` and `ClientDisconnect`."""
        share, seconds = Share(self._buffer), self._settings.timeout_seconds
        deadline = asyncio.get_running_loop().time() + seconds
        content_type = request.headers.get("content-type", "")
        upload = Upload(content_type, asked) if bare(content_type) == MULTIPART else None
        try:
            try:
                async with asyncio.timeout_at(deadline):
                    body = await receive_body(request, upload, share, self._settings.max_body_bytes)
            except TimeoutError:
                raise Problem(408, f"the body did not arrive within {seconds:g} seconds") from None
            request.scope["tfmodels.size"] = len(body)
            format = asked.from_ or (None if upload else input_format(content_type))
            path = asked.filename or (upload.filename if upload else "")
            job = Job(call, asked, body, type, format, _last_part(path))
            result = self.scheduler.run_here(job) or await self.scheduler.run(
                job, deadline, functools.partial(_until_disconnect, request)
            )
            request.scope["tfmodels.type"] = result.type or "-"
            if passed := result.limit_passed:
                raise over_limit(SETTING_BY_RULE[passed.rule], passed.message, result.findings)
            if result.content is None:
                raise bad_content(result.findings)
            is_large = len(result.content) > SMALL_BYTES
            share.hold(len(result.content) if is_large else 0, is_answer=True)
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)  # They would keep the body alive.
            share.hold(0)
            raise
        headers = _conversion_headers(result, job.parameters.to) if call is convert else {}
        response = Response(result.content, headers=headers, media_type=media_type)
        return LargeResponse(response, share, seconds) if is_large else response


def _last_part(path: str) -> str:
    """A slash at the end stays: it says that an archive holds the content of that folder."""
    name = path.replace("\\", "/").rstrip("/").rpartition("/")[2][-255:]
    return name + "/" * path.endswith("/")


async def _until_disconnect(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        await asyncio.sleep(0)


def _conversion_headers(result: Result, to: str) -> dict[str, str]:
    format = FORMATS[to]
    suffix = next(iter(format.suffixes), "")
    is_shown = format.is_text and not format.holds_records
    # JSON in printable ASCII, so that no text from the input can end the header.
    items = [json.dumps(one.model_dump(), separators=(",", ":")) for one in result.findings[:50]]
    ends = itertools.accumulate(len(item) + 1 for item in items)
    fitting = items[: sum(end < _FINDINGS_HEADER_BYTES for end in ends)]
    headers = {
        TYPE_HEADER: result.type,
        LOSSES_HEADER: result.losses,
        FINDINGS_HEADER: items and f"[{','.join(fitting)}]",
        # /docs offers an attachment as a download, and would read any other answer as text.
        "Content-Disposition": not is_shown and f"attachment; filename=converted{suffix}",
        "Vary": "Accept",
    }
    return {name: str(value) for name, value in headers.items() if value}
