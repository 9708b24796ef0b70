"""The compiled search: bottom-up k-best (Huang & Chiang 2005) and cube pruning (Chiang 2007).

Each node pops its cells from a heap, best first. The language model scores a cell's first words
without their context at first, and again when it is known. `arrays` explains the terms.
"""

import numpy as np

from nlgkit import inner_kernel, kernel
from nlgkit.text import END, START
from nlgkit_decoders.arrays import Ints, Limits, Longs, Problem, Reals, Rows, Store

_BASE = 0x2545F4914F6CDD1B


@kernel
def search(problem: Problem, limits: Limits, store: Store) -> tuple[int, bool]:
    """Fill the store. Returns the end of its cells, and whether a node ran out of pops."""
    kept, cut_short = len(store.heap), False
    for node in range(len(problem.bounds)):
        first = end = store.first_item[node]
        if problem.bounds[node]["due"] >= 0:
            start = kept
            kept, end, stopped = _fill_node(problem, limits, store, node, start)
            _rank(store.cells, store.best, first, end, start, kept)
            cut_short |= stopped
        store.first_item[node + 1] = end
    return kept, cut_short


@inner_kernel
def _fill_node(
    problem: Problem, limits: Limits, store: Store, node: int, start: int
) -> tuple[int, int, bool]:
    """Returns the end of the cells kept, the end of the items, and whether the pops ran out."""
    cells, links, best, heap, priorities = (
        store.cells,
        store.links,
        store.best,
        store.heap,
        store.priorities,
    )
    bounds, at_root = problem.bounds[node], node == len(problem.bounds) - 1
    varies = bounds["sure"] | bounds["due"] != bounds["possible"] and not at_root
    first = end = store.first_item[node]
    kept, made, scored, size = start, _add_corners(problem, store, node), 0, 0
    for _ in range(limits.pops):
        for cell in range(scored, made):
            _score(problem, store, cell, node)
            size += 1
            _sift(heap, priorities, size, size - 1, cell, cells[cell]["score"])
        if size == 0:
            return kept, end, False
        cell, scored, size = heap[0], made, size - 1
        _sift(heap, priorities, size, 0, heap[size], priorities[size])
        top, peer = cells[cell], end
        if varies and top["coverage"] >= 0:
            # No one coverage may fill the beam: it might clash with all that lies outside.
            peer = _item_of(store.by_coverage, top["coverage"], first, end)
        if top["coverage"] >= 0 and (peer == end or store.peers[peer - first] < limits.alike):
            top["item"] = item = _item_of(store.by_key, top["key"], first, end)
            if item == end or not problem.by_text:
                cells[kept] = top
                for i in range(links.shape[1]):
                    links[kept, i] = links[cell, i]
                if item == end or top["score"] > cells[best[item]]["score"]:
                    best[item] = kept
                kept += 1
            if item == end:
                store.peers[item - first] = 0
                store.peers[peer - first] += 1
                end += 1
            if end - first == limits.items or kept - start == limits.cells:
                return kept, end, False
        made = _add_neighbours(problem, store, cell, node, made)
    return kept, end, True


@inner_kernel
def _add_corners(problem: Problem, store: Store, node: int) -> int:
    """Make each edge's cell with the best item of every tail. Returns how many there are."""
    links, first_item, made = store.links, store.first_item, 0
    for edge in range(problem.first_edge[node], problem.first_edge[node + 1]):
        link, alive = problem.width, problem.scores[edge] > -np.inf
        for at in range(problem.first_symbol[edge], problem.first_symbol[edge + 1]):
            tail = ~problem.symbols[at]
            if tail >= 0:
                links[made, link] = first_item[tail]
                alive &= first_item[tail] < first_item[tail + 1]
                link += 1
        for unused in range(link, links.shape[1]):
            links[made, unused] = -1
        store.cells[made]["edge"] = edge
        made += alive and not problem.coverage[edge] & problem.bounds[node]["taken"]
    return made


@inner_kernel
def _add_neighbours(problem: Problem, store: Store, cell: int, node: int, made: int) -> int:
    """Add cells at `made` that take a later item for one tail. Returns the new end.

    Only the last tail that has moved, or a later one, moves on: so no cell is made twice.
    """
    cells, links, best, edge = store.cells, store.links, store.best, store.cells[cell]["edge"]
    last = links.shape[1] - 1
    while last >= problem.width and links[cell, last] < 0:
        last -= 1
    covered = problem.coverage[edge] | problem.bounds[node]["taken"]
    for link in range(problem.width, last):
        own = cells[best[links[cell, link]]]["coverage"]
        covered |= -1 if covered & own else own
    link, due = last, problem.bounds[node]["due"]
    for at in range(problem.first_symbol[edge + 1] - 1, problem.first_symbol[edge] - 1, -1):
        tail = ~problem.symbols[at]
        if tail < 0:
            continue
        item, end = links[cell, link] + 1, store.first_item[tail + 1]
        # Invalid cells lead on to others, but those of the last tail can be skipped.
        while link == last and item < end:
            own = cells[best[item]]["coverage"]
            if covered >= 0 and not covered & own and not due & ~(covered | own):
                break
            item += 1
        if item < end:
            for i in range(problem.width, links.shape[1]):
                links[made, i] = links[cell, i]
            cells[made]["edge"], links[made, link] = edge, item
            made += 1
        if links[cell, link] > store.first_item[tail]:
            break
        link -= 1
    return made


@inner_kernel
def _score(problem: Problem, store: Store, cell: int, node: int) -> None:
    """Set a cell's score, coverage and key. An invalid cell gets the coverage -1."""
    new, links, bounds = store.cells[cell], store.links, problem.bounds[node]
    score, covered = problem.scores[new["edge"]], problem.coverage[new["edge"]]
    for link in range(problem.width, links.shape[1]):
        if links[cell, link] < 0:
            break
        child = store.cells[store.best[links[cell, link]]]
        score += child["score"]
        covered |= -1 if covered & child["coverage"] else child["coverage"]
    if bounds["due"] & ~covered or bounds["taken"] & covered:
        covered = -1
    at_root = node == len(problem.bounds) - 1
    new["score"], new["coverage"], new["key"] = score, covered, 0 if at_root else covered
    if problem.by_text:
        _hash_text(problem, store, cell)
    elif len(problem.ngrams) and covered >= 0:
        new["score"] += problem.lm_weight * _score_words(problem, store, cell, at_root)
        if not at_root:
            new["key"] = covered * _BASE + new["context"]
            for i in range(problem.width):
                new["key"] = new["key"] * _BASE + links[cell, i]


@inner_kernel
def _hash_text(problem: Problem, store: Store, cell: int) -> None:
    """A polynomial hash, which depends on the words and not on how they were derived."""
    key, shift, link, edge = 0, 1, 0, store.cells[cell]["edge"]
    for at in range(problem.first_symbol[edge], problem.first_symbol[edge + 1]):
        symbol = problem.symbols[at]
        if symbol >= 0:
            key, shift = key * _BASE + problem.word_ids[symbol] + 1, shift * _BASE
        else:
            child = store.cells[store.best[store.links[cell, link]]]
            key, shift = key * child["shift"] + child["key"], shift * child["shift"]
            link += 1
    store.cells[cell]["key"], store.cells[cell]["shift"] = key, shift


@inner_kernel
def _score_words(problem: Problem, store: Store, cell: int, at_root: bool) -> float:
    """What the language model adds to the tails' scores. Sets the cell's boundary words."""
    cells, links, width, edge = store.cells, store.links, problem.width, store.cells[cell]["edge"]
    context = 1 + START if at_root else 0
    known = width if at_root else 0
    total, estimate, link = 0.0, 0.0, width
    for i in range(width):
        links[cell, i] = -1
    for at in range(problem.first_symbol[edge], problem.first_symbol[edge + 1]):
        symbol, child, count = problem.symbols[at], -1, 1
        if symbol < 0:
            child, count = store.best[links[cell, link]], width
            link += 1
            if known == 0 and not at_root:
                # Nothing came before, so the tail's scores stand.
                for i in range(width):
                    links[cell, i] = links[child, i]
                    known += links[child, i] >= 0
                context, estimate = cells[child]["context"], cells[child]["estimate"]
                continue
            total -= cells[child]["estimate"]
        for i in range(count):
            word = problem.word_ids[symbol] if child < 0 else links[child, i]
            if word < 0:
                child = -1
                break
            key = (context << 32) + word + 1
            step = store.steps[(key * _BASE >> 40) & (len(store.steps) - 1)]
            if step["key"] != key:
                step["key"] = key
                step["log_prob"], step["context"] = _step(problem.ngrams, context, word)
            log_prob, context = step["log_prob"], step["context"]
            total += log_prob
            if known < width:
                links[cell, known] = word
                estimate += log_prob
                known += 1
        if child >= 0:
            context = cells[child]["context"]
    if at_root:
        total += _step(problem.ngrams, context, END)[0]
        context = 0
    cells[cell]["context"], cells[cell]["estimate"] = context, estimate
    return total


@inner_kernel
def _step(ngrams: Rows, context: int, word: int) -> tuple[float, int]:
    """The log-probability of a word, and the shortest context that predicts as well after it."""
    total, row = 0.0, 1 + word
    while context > 0:
        low, end = ngrams[context]["first_child"], ngrams[context + 1]["first_child"]
        high = end
        while low < high:
            middle = (low + high) >> 1
            if ngrams[middle]["word"] < word:
                low = middle + 1
            else:
                high = middle
        if low < end and ngrams[low]["word"] == word:
            row = low
            break
        total += ngrams[context]["backoff"]
        context = ngrams[context]["shorter"]
    total += ngrams[row]["log_prob"]
    while row > 0 and ngrams[row]["first_child"] == ngrams[row + 1]["first_child"]:
        if ngrams[row]["backoff"] != 0:
            break
        row = ngrams[row]["shorter"]
    return total, row


@inner_kernel
def _sift(heap: Longs, priorities: Reals, size: int, at: int, entry: int, priority: float) -> None:
    """Put an entry in the gap at `at` of a binary heap, and move it to its place."""
    while at > 0 and priorities[(at - 1) >> 1] < priority:
        heap[at], priorities[at] = heap[(at - 1) >> 1], priorities[(at - 1) >> 1]
        at = (at - 1) >> 1
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and priorities[child + 1] > priorities[child]:
            child += 1
        if priorities[child] <= priority:
            break
        heap[at], priorities[at] = heap[child], priorities[child]
        at = child
    heap[at], priorities[at] = entry, priority


@inner_kernel
def _item_of(slots: Longs, key: int, first: int, new: int) -> int:
    """The item, `first` or later, that has this key. If there is none, `new` takes the key."""
    mask = len(slots) - 1
    at = (key * _BASE >> 32) & mask
    while slots[at, 1] >= first and slots[at, 0] != key:
        at = (at + 1) & mask
    if slots[at, 1] < first:
        slots[at, 0], slots[at, 1] = key, new
    return slots[at, 1]  # type: ignore[no-any-return]


@inner_kernel
def _rank(cells: Rows, best: Ints, first: int, end: int, start: int, stop: int) -> None:
    """Sort the items `first:end` best first, and renumber them in the cells `start:stop`."""
    # They were popped nearly in order.
    for item in range(first + 1, end):
        cell, at = best[item], item
        while at > first and cells[best[at - 1]]["score"] < cells[cell]["score"]:
            best[at] = best[at - 1]
            at -= 1
        best[at] = cell
    for item in range(first, end):
        cells[start + cells[best[item]]["item"] - first]["renumbered"] = item
    for cell in range(start, stop):
        cells[cell]["item"] = cells[start + cells[cell]["item"] - first]["renumbered"]
