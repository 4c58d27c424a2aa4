"""Ward's hierarchical clustering in linear memory."""

from collections import deque

import numpy as np

# Costs are screened in tiles of this many float32 values, which stay in the processor's cache.
_TILE = 100_000


def ward_merges(X: np.ndarray) -> np.ndarray:
    """Return the two children of nodes n, n + 1, …, 2n − 2. Nodes below n are the rows.

    Joining clusters a and b costs ‖μ_a − μ_b‖² / (1/s_a + 1/s_b), from their centroids and
    sizes. No merge brings a cluster nearer to a third, so every two clusters that are each
    other's nearest belong to the tree, and each round joins all such pairs that it knows.
    A parent follows its children, but the merges are not sorted by cost.
    """
    merges: list[tuple[int, int]] = []
    rows, nodes, sizes = _join_copies(X, merges)
    # A power of two rescales without rounding, and keeps the squares within float32's range.
    centroids = X[rows] - np.sort(X, axis=0)[len(X) // 2]
    centroids = np.ldexp(centroids, -np.frexp(np.abs(centroids).max())[1])
    nearest = np.full(len(nodes), -1)
    quota = len(nodes)
    while len(nodes) > 1:
        asked = _next_searches(nearest, quota)
        nearest[asked] = _nearest_clusters(centroids, sizes, asked)
        left, right = _pairs_to_join(centroids, sizes, nearest)
        quota = 16 + 8 * len(left)

        first_new = len(X) + len(merges)
        merges.extend(zip(nodes[left].tolist(), nodes[right].tolist(), strict=True))
        nodes[left] = first_new + np.arange(len(left))
        sizes[left] += sizes[right]
        share = (sizes[right] / sizes[left])[:, None]
        centroids[left] += share * (centroids[right] - centroids[left])

        kept = np.ones(len(nodes), dtype=bool)
        kept[right] = False
        # The extra last entry maps "unknown", −1, to itself.
        new_place = np.append(np.cumsum(kept) - 1, -1)
        new_place[left] = new_place[right] = nearest[left] = -1
        nearest = new_place[nearest[kept]]
        nodes, sizes, centroids = nodes[kept], sizes[kept], centroids[kept]
    return np.array(merges, dtype=np.intp).reshape(-1, 2)


def _join_copies(
    X: np.ndarray, merges: list[tuple[int, int]]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Join identical rows in balanced subtrees; return the first row, node and size of each."""
    copies: dict[bytes, deque[int]] = {}
    for row, values in enumerate(X + 0.0):  # The sum turns −0 into 0.
        copies.setdefault(values.tobytes(), deque()).append(row)
    rows = np.array([group[0] for group in copies.values()])
    sizes = np.array([len(group) for group in copies.values()], dtype=float)
    for group in copies.values():
        while len(group) > 1:
            merges.append((group.popleft(), group.popleft()))
            group.append(len(X) + len(merges) - 1)
    return rows, np.array([group[0] for group in copies.values()]), sizes


def _next_searches(nearest: np.ndarray, quota: int) -> np.ndarray:
    """Choose whose nearest cluster to find: first those that another cluster points to.

    The quota follows the merges. Without it, a pool whose rows share one nearest neighbour
    would be searched in full for each single merge.
    """
    is_target = np.zeros(len(nearest), dtype=bool)
    is_target[nearest[nearest >= 0]] = True
    unknown = nearest < 0
    others = np.flatnonzero(unknown & ~is_target)[:quota]
    return np.concatenate([np.flatnonzero(unknown & is_target), others])


def _pairs_to_join(
    centroids: np.ndarray, sizes: np.ndarray, nearest: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    everyone = np.arange(len(nearest))
    left = np.flatnonzero((nearest > everyone) & (nearest[nearest] == everyone))
    if not len(left) and nearest.min() >= 0:
        # Tied costs can point in a circle. The cheapest link is always a valid merge.
        left = _costs(centroids, sizes, everyone, nearest).argmin(axis=0, keepdims=True)
    return left, nearest[left]


def _nearest_clusters(centroids: np.ndarray, sizes: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Screen by lower bounds from one float32 product, then settle close calls exactly."""
    n, d = centroids.shape
    # Shrinking the norms by more than the product can round makes each cost a lower bound.
    shrink = 1 - 2 * (d + 8) * float(np.finfo(np.float32).eps)
    norms = shrink * np.einsum("ij,ij->i", centroids, centroids) - 1e-30
    ones = np.ones(n)
    targets = np.vstack([-2 * centroids.T, norms, ones], dtype=np.float32)
    sources = np.column_stack([centroids[asked], ones[asked], norms[asked]]).astype(np.float32)
    inverse_sizes = (1 / sizes).astype(np.float32)

    best = np.empty(len(asked), dtype=np.intp)
    runner_up = np.empty(len(asked))
    step = max(16, _TILE // n)

    def lower_bounds(part: slice | np.ndarray) -> np.ndarray:
        bounds = sources[part] @ targets
        bounds /= inverse_sizes[asked[part], None] + inverse_sizes
        bounds[np.arange(len(bounds)), asked[part]] = np.inf
        return bounds

    for start in range(0, len(asked), step):
        part = slice(start, start + step)
        bounds = lower_bounds(part)
        best[part] = bounds.argmin(axis=1)
        bounds[np.arange(len(bounds)), best[part]] = np.inf
        runner_up[part] = bounds.min(axis=1)

    costs = _costs(centroids, sizes, asked, best)
    close_calls = np.flatnonzero(runner_up <= costs)
    for start in range(0, len(close_calls), step):
        calls = close_calls[start : start + step]
        for call, bounds in zip(calls, lower_bounds(calls), strict=True):
            rivals = np.flatnonzero(bounds <= costs[call])
            best[call] = rivals[_costs(centroids, sizes, asked[[call]], rivals).argmin()]
    return best


def _costs(centroids: np.ndarray, sizes: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.square(centroids[a] - centroids[b]).sum(axis=1) / (1 / sizes[a] + 1 / sizes[b])
