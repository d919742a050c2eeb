"""The service on loopback: request rates, memory, fairness, and the worst bodies.

Needs Linux and wrk. By default it gives the rates and the fairness, in under 3 minutes.
"""

import argparse
import contextlib
import http.client
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

import httpx

import tfmodels
from tools.bench import service_bodies as bodies
from tools.bench.service_bodies import MIB, Body

CROWD_SECONDS = 3
# Below the default, so that the worst bodies end soon.
TIMEOUT_SECONDS = 10
KERNEL = (
    b'{"op":"MatMul","deviceType":"GPU",'
    b'"constraint":[{"name":"T","allowedValues":{"list":{"type":["DT_FLOAT","DT_HALF"]}}}]}'
)
VALIDATE = "/v1/validate/tensorflow.KernelDef"
_NUMBERED = """local body, number = wrk.body, 0
function request()
  number = number + 1
  return wrk.format(nil, nil, nil, (body:gsub("#", number % 1000)))
end
"""


@dataclass
class Server:
    url: str
    pid: int

    def connect(self, timeout: float = 600) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=timeout)

    def cpu_seconds(self) -> float:
        """What the server process itself has used."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def memory(self) -> float:
        """MiB resident in the server and its workers. Pages that they share count each time."""
        pids, kib = [str(self.pid)], 0
        for pid in pids:
            with contextlib.suppress(OSError):  # A worker may have just ended.
                for of_thread in Path(f"/proc/{pid}/task").glob("*/children"):
                    pids += of_thread.read_text().split()
                found = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
                kib += int(found[1]) if found else 0
        return kib / 1024


@contextlib.contextmanager
def service(checkout: Path | None = None) -> Iterator[Server]:
    """This service, or that of another checkout. The log goes to a file, as in production."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    program = "from tfmodels.cli import main; main()"
    command = [sys.executable, "-c", program, "serve", "--port", str(port)]
    environment = os.environ | {"TFMODELS_TIMEOUT_SECONDS": str(TIMEOUT_SECONDS)}
    if checkout:
        environment["PYTHONPATH"] = f"{checkout / 'src'}:{checkout / 'api'}"
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stderr=log, env=environment) as process,
    ):
        try:
            server = Server(f"http://127.0.0.1:{port}", process.pid)
            transport = httpx.HTTPTransport(retries=8)
            with httpx.Client(transport=transport, timeout=60, trust_env=False) as client:
                client.post(server.url + VALIDATE, content=KERNEL).raise_for_status()
            yield server
        finally:
            process.terminate()


def wrk(url: str, body: bytes, seconds: int, media_type: str = "json") -> tuple[int, float]:
    """The number of requests, and their rate. A `#` in the body becomes a new number each time."""
    escaped = "".join(f"\\{byte:03}" for byte in body)
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(f'wrk.method = "POST"\nwrk.body = "{escaped}"\n')
        script.write(f'wrk.headers["Content-Type"] = "application/{media_type}"\n')
        if b"#" in body:
            script.write(_NUMBERED)
        script.flush()
        command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "-s", script.name, url]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    found = re.search(r"(\d+) requests in.*Requests/sec:\s+([\d.]+)", output, re.DOTALL)
    if not found or "Non-2xx" in output:
        raise RuntimeError(f"requests failed:\n{output}")
    return int(found[1]), float(found[2])


def rates(rounds: int, seconds: int, against: Path | None) -> None:
    binary = bytes(tfmodels.loads(KERNEL, "KernelDef"))
    cases = {
        "validate, JSON": (VALIDATE, KERNEL, "json"),
        "validate, binary": (VALIDATE, binary, "x-protobuf"),
        "validate, with no type": ("/v1/validate", KERNEL, "json"),
        "validate, a new slip each time": (VALIDATE, b'{"label#":"a"}', "json"),
        "convert to binary": ("/v1/convert/KernelDef?to=binary", KERNEL, "json"),
        "validate, padded to 4 KiB for a worker": (VALIDATE, KERNEL.ljust(4096), "json"),
    }

    def measure(server: Server, path: str, body: bytes, media_type: str) -> tuple[float, float]:
        before = server.cpu_seconds()
        count, rate = wrk(server.url + path, body, seconds, media_type)
        return rate, (server.cpu_seconds() - before) / count * 1e6

    print(f"\nA KernelDef of {len(KERNEL)} bytes; medians of {rounds} rounds of {seconds} s\n")
    columns = ["Per second", "Server's processor time"]
    columns += ["The other's rate", "Its processor time", "Of its rate"] if against else []
    print(f"| Request | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    with contextlib.ExitStack() as stack:
        checkouts = [None, against] if against else [None]
        servers = [stack.enter_context(service(checkout)) for checkout in checkouts]
        for name, case in cases.items():
            # The servers take turns, so that a change in the machine's load falls on both.
            runs = [[measure(server, *case) for server in servers] for _ in range(rounds)]
            cells = []
            for of_server in zip(*runs, strict=True):
                rate, cost = map(statistics.median, zip(*of_server, strict=True))
                cells += [f"{rate:,.0f}", f"{cost:,.0f} µs"]
            if against:
                cells.append(f"{statistics.median(a[0] / b[0] for a, b in runs):.2f}")
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


def memory() -> None:
    print("\n| Requests | MiB before | MiB after |\n|---|--:|--:|")
    with service() as server:
        finding = b'{"opp":"MatMul"}'
        for name, body, count in (
            ("in the server process", finding, 30_000),
            ("in a worker", finding.ljust(4096), 5_000),
        ):
            wrk(server.url + VALIDATE, body, 1)
            before, sent = server.memory(), 0
            while sent < count:
                sent += wrk(server.url + VALIDATE, body, 2)[0]
            print(f"| {sent:,} {name} | {before:.1f} | {server.memory():.1f} |", flush=True)


def _send(connection: http.client.HTTPConnection, body: Body, content: bytes) -> str:
    """The answer in a few words."""
    with contextlib.suppress(ConnectionError):  # A body may be refused before it ends.
        connection.request("POST", f"/v1/{body.route}", content, body.headers)
    response = connection.getresponse()
    if response.status == 200:
        size = sum(map(len, iter(lambda: response.read(MIB), b"")))
        return f"200, {size / MIB:.0f} MiB" if size > MIB else "200"
    limit = json.load(response).get("limit", "").removeprefix("TFMODELS_").removeprefix("MAX_")
    return f"{response.status}, {limit.split('_')[0].lower()}" if limit else str(response.status)


def _watch(server: Server, is_over: Callable[[], bool]) -> tuple[float, list[float]]:
    """The peak memory, and the longest wait of each small request. Each has a client of its own."""

    def longest_wait(body: Body) -> float:
        content, waits = body.make(), list[float]()
        while not waits or not is_over():
            with contextlib.closing(server.connect()) as connection:
                started = time.perf_counter()
                if (answer := _send(connection, body, content)) != "200":
                    raise RuntimeError(f"{body.name} was answered with {answer}")
                waits.append(time.perf_counter() - started)
            time.sleep(0.1)
        return max(waits)

    with ThreadPoolExecutor(len(bodies.SMALL)) as pool:
        clients, peak = [pool.submit(longest_wait, body) for body in bodies.SMALL], 0.0
        while wait(clients, timeout=0.02).not_done:
            peak = max(peak, server.memory())
    return peak, [client.result() for client in clients]


def _crowd(server: Server, body: Body) -> tuple[float, list[float]]:
    """Eight clients start at once, send the body again whenever they are answered, and leave."""
    content = body.make()
    end = time.perf_counter() + CROWD_SECONDS

    def keep_sending() -> None:
        while (left := end - time.perf_counter()) > 0:
            with (
                contextlib.closing(server.connect(left)) as connection,
                contextlib.suppress(OSError),
            ):
                _send(connection, body, content)

    with ThreadPoolExecutor(8) as pool:
        clients = [pool.submit(keep_sending) for _ in range(8)]
        watched = _watch(server, lambda: time.perf_counter() > end)
    for client in clients:
        client.result()
    return watched


def fairness(pattern: str) -> None:
    print(f"\nThe longest waits while eight clients each send a body for {CROWD_SECONDS} s\n")
    print(f"| The others send | {' | '.join(body.name for body in bodies.SMALL)} | Peak MiB |")
    print("|---|--:|--:|--:|--:|")
    with service() as server:
        for body in bodies.CROWDS:
            if re.search(pattern, body.name):
                peak, waits = _crowd(server, body)
                shown = " | ".join(f"{seconds * 1000:,.0f} ms" for seconds in waits)
                print(f"| {body.name} | {shown} | {peak:,.0f} |", flush=True)


def worst(pattern: str) -> None:
    print(f"\nOne body at a time, with a time limit of {TIMEOUT_SECONDS} s\n")
    print("| Body | Answer | Seconds | Peak MiB | Slowest small request |\n|---|---|--:|--:|--:|")

    def timed(body: Body, content: bytes) -> str:
        with contextlib.closing(server.connect()) as connection:
            started = time.perf_counter()
            return f"{_send(connection, body, content)} | {time.perf_counter() - started:.1f}"

    with service() as server, ThreadPoolExecutor(1) as pool:
        for body in bodies.WORST:
            if re.search(pattern, body.name):
                answer = pool.submit(timed, body, body.make())
                peak, waits = _watch(server, answer.done)
                figures = f"{answer.result()} | {peak:,.0f} | {max(waits) * 1000:,.0f} ms"
                print(f"| {body.name} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("rates", "fairness", "memory", "worst"))
    parser.add_argument("--against", type=Path, help="another checkout, to compare rates with")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=1, help="of each run of wrk")
    parser.add_argument("--bodies", default="", help="a pattern for the names of the bodies")
    options = parser.parse_args()
    if options.against and not (options.against / "api" / "tfmodels_api").is_dir():
        parser.error(f"{options.against} is no checkout of tfmodels")
    print(f"The {tfmodels.engine()} engine, on {os.cpu_count()} cores")
    if options.only in (None, "rates"):
        rates(options.rounds, options.seconds, options.against)
    if options.only in (None, "fairness"):
        fairness(options.bodies)
    if options.only == "memory":
        memory()
    if options.only == "worst":
        worst(options.bodies)


if __name__ == "__main__":
    main()
