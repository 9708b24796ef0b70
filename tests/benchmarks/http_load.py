"""Loads `nlgkit serve` on loopback: errors under concurrent clients, and the cost of a request.

    python tests/benchmarks/http_load.py MODEL FILE [behind-batches]

FILE holds inputs, as for `nlgkit generate`.
"""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import quote

import nlgkit
from nlgkit.records import to_json

_JSON = {"Content-Type": "application/json"}


def measure(model_path, rows, *, requests=500, clients=8):
    """Figures for `requests` requests by one client, then as many shared among `clients`.

    `rows` are JSON inputs. An error is any answer other than that of the Python call.
    """
    model = nlgkit.load(model_path)
    rows = list(islice(cycle(rows), requests))
    # The first pass of each side is not timed: it compiles kernels and fills caches.
    expected = [_call(model, row) for row in rows]
    python = [_timed(_call, model, row)[1] for row in rows]
    with _serving(model_path) as port:
        client = partial(_client, port, f"/api/models/{quote(Path(model_path).stem)}")
        client(rows)
        alone = client(rows)
        with ThreadPoolExecutor(clients) as pool:
            shares = [rows[start::clients] for start in range(clients)]
            answers, seconds = _timed(lambda: list(pool.map(client, shares)))
    together = [answers[at % clients][at // clients] for at in range(requests)]
    pairs = zip(alone + together, expected * 2, strict=True)
    return {
        "requests": 2 * requests,
        "clients": clients,
        "errors": sum(text != wanted for (text, _), wanted in pairs),
        "python_ms": 1000 * median(python),
        "http_ms": 1000 * median(spent for _, spent in alone),
        "overhead_ms": 1000 * median(a[1] - b for a, b in zip(alone, python, strict=True)),
        "concurrent_p99_ms": 1000 * quantiles([spent for _, spent in together], n=100)[-1],
        "concurrent_per_second": requests / seconds,
    }


def behind_batches(model_path, rows, *, batches=16, rounds=5):
    """The times of one client's small requests, while others each send batches of 1,000 rows."""
    path = f"/api/models/{quote(Path(model_path).stem)}"
    body = json.dumps({"inputs": list(islice(cycle(rows), 1000))}).encode()

    def send_batches(port):
        with closing(HTTPConnection("127.0.0.1", port, timeout=600)) as connection:
            for _ in range(rounds):
                connection.request("POST", f"{path}/batch", body, _JSON)
                response = connection.getresponse()
                assert response.status == 200 and response.read()

    with _serving(model_path) as port, ThreadPoolExecutor(batches) as pool:
        _client(port, path, rows[:1])
        sent, times = [pool.submit(send_batches, port) for _ in range(batches)], []
        while not all(each.done() for each in sent):
            ((text, spent),) = _client(port, path, rows[:1])
            assert isinstance(text, str)
            times.append(1000 * spent)
        for each in sent:
            each.result()
    return {
        "requests": len(times),
        "median_ms": round(median(times)),
        "worst_ms": round(max(times)),
    }


def _timed(function, *arguments):
    started = time.perf_counter()
    return function(*arguments), time.perf_counter() - started


def _call(model, row):
    """The text, or the status with which the server should refuse the row."""
    try:
        return model.generate(row)
    except nlgkit.NlgkitError:
        return 422


def _client(port, path, rows):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        return [_timed(_request, connection, path, row) for row in rows]


def _request(connection, path, row):
    body = json.dumps({"input": row}).encode()
    try:
        connection.request("POST", f"{path}/generate", body, _JSON)
        response = connection.getresponse()
        answer = response.read()
    except (HTTPException, OSError):
        connection.close()
        return None
    return json.loads(answer)["text"] if response.status == 200 else response.status


@contextmanager
def _serving(model_path):
    program = [sys.executable, "-c", "from nlgkit.cli import main; main()"]
    command = [*program, "serve", str(model_path), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = ""
            while not (port := re.search(r"http://127\.0\.0\.1:(\d+)", said)):
                if not (line := server.stderr.readline()):
                    raise RuntimeError(f"The server did not start: {said}")
                said += line
            yield int(port[1])
        finally:
            server.terminate()


def read_rows(model_path, file, most=500):
    """A file's inputs as a client would send them: a table's cells, or else records."""
    model = nlgkit.load(model_path)
    rows = []
    for each in islice(model.domain.read_inputs(Path(file), model.schema), most):
        rows.append([to_json(record) for record in each.records])
        with suppress(nlgkit.InputError):
            if model.records(each.columns) == each.records:
                rows[-1] = json.loads(json.dumps(each.columns, default=str))
    return rows


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    load = behind_batches if sys.argv[3:] else measure
    print(json.dumps(load(sys.argv[1], read_rows(*sys.argv[1:3])), indent=2))
