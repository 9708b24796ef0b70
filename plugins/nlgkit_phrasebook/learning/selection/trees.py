"""Growing the trees that group inputs whose texts are alike."""

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesRegressor

from nlgkit_phrasebook.selection.inputs import MISSING, Floats
from nlgkit_phrasebook.selection.trees import Trees
from nlgkit_phrasebook.settings import LEAF, SAMPLE, TREE_AXES, TREE_COLUMNS, TREES

_OFFSET_WEIGHT = 0.5


def grow_trees(table: Floats, grams: Floats, offsets: list[Floats], seed: int) -> Trees:
    """Trees that predict the texts' n-grams, and how far their numbers are from the data."""
    centred = grams - grams.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, -TREE_AXES:]
    scaled = [np.clip(np.nan_to_num(each) / (np.nanstd(each) + 1e-9), -3, 3) for each in offsets]
    targets = np.column_stack(
        [centred @ axes, *(_OFFSET_WEIGHT * each for each in scaled), np.zeros(len(table))]
    )
    # Random thresholds need a missing value to lie near the others.
    floors = np.where(table > MISSING, table, np.inf).min(axis=0, initial=1)
    table = np.where(table > MISSING, table, floors - 1)
    leaf = min(LEAF, 1 + len(table) // 100)
    sample = np.random.default_rng(seed).permutation(len(table))[:SAMPLE]
    scout = ExtraTreesRegressor(8, min_samples_leaf=2 * leaf, max_features=0.3, random_state=seed)
    columns = np.argsort(
        -scout.fit(table[sample], targets[sample]).feature_importances_, kind="stable"
    )[:TREE_COLUMNS]
    forest = ExtraTreesRegressor(TREES, min_samples_leaf=leaf, max_features=0.6, random_state=seed)
    return as_arrays(forest.fit(table[:, columns], targets), table, columns)


def as_arrays(forest: ExtraTreesRegressor, table: Floats, columns: NDArray[np.intp]) -> Trees:
    """A forest that was fitted to these columns of the table."""
    leaves = forest.apply(table[:, columns])
    trees = [each.tree_ for each in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees)])
    children = np.concatenate(
        [
            np.column_stack([t.children_left, t.children_right]) + root
            for t, root in zip(trees, roots, strict=False)
        ]
    )
    is_leaf = np.concatenate([tree.children_left < 0 for tree in trees])
    children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
    nodes = (leaves + roots[:-1]).ravel()
    return Trees(
        roots[:-1].astype(np.int32),
        columns[np.concatenate([tree.feature for tree in trees]).clip(0)].astype(np.int32),
        np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        children.astype(np.int32),
        np.cumsum([0, *np.bincount(nodes, minlength=roots[-1])]).astype(np.int32),
        (np.argsort(nodes, kind="stable") // len(trees)).astype(np.int32),
    )
