"""What a request asks of the library, and where that runs.

`parameters`, `jobs` and `worker` run in worker processes too, and so import no FastAPI.
"""
