"""Batches take turns on one thread, and leave the others to small requests."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import anyio
import attrs

import nlgkit
from nlgkit_web import api, turns


class Held(nlgkit.Engine):
    """Holds up each row named Slow until it is released."""

    def __init__(self):
        self.held, self.released = [], threading.Event()

    def realise(self, records, n=1):
        if records[0].get("name") == nlgkit.String("Slow"):
            self.held.append(records)
            assert self.released.wait(60)
        return [nlgkit.Generation("Done.")]

    def state(self):
        return {}


def test_a_small_request_is_answered_while_batches_wait(serving, mugs):
    # More batches than the server has threads.
    count, engine, arrived = 48, Held(), threading.Semaphore(0)
    app = api.create_app({"mugs": attrs.evolve(mugs, engine=engine)})

    @app.middleware("http")
    async def count_batches(request, answer):
        if request.url.path.endswith("batch"):
            arrived.release()
        return await answer(request)

    with serving(app) as client, ThreadPoolExecutor(count) as pool:

        def post(path, **body):
            return client.post(f"/api/models/mugs/{path}", json=body, timeout=30).json()

        batches = [pool.submit(post, "batch", inputs=[{"name": "Slow"}] * 3) for _ in range(count)]
        try:
            assert all(arrived.acquire(timeout=30) for _ in batches)
            assert post("generate", input={"name": "Iris"})["text"] == "Done."
            assert len(engine.held) <= 1
        finally:
            engine.released.set()
        assert [len(each.result()["results"]) for each in batches] == [3] * count


def test_a_short_batch_does_not_wait_for_a_long_one_to_end(monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 0)
    order = []

    async def both():
        shared = turns.Turns()
        async with anyio.create_task_group() as tasks:
            for items in ("L" * 50, "ss"):
                tasks.start_soon(shared.map, order.append, items)

    anyio.run(both)
    assert [name for name, _ in groupby(order)] == list("LsLsL")
