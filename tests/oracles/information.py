import math
from collections import Counter, defaultdict
from itertools import combinations


def histogram(data, columns, weights=None, rows=None):
    counts = Counter()
    for row in range(len(data["y"])) if rows is None else rows:
        counts[tuple(data[name][row] for name in columns)] += weights[row] if weights else 1
    return dict(counts)


def entropy_of(counts):
    total = sum(counts)
    return -math.fsum(count / total * math.log(count / total) for count in counts if count)


def conditional_entropy(data, given, weights=None, rows=None):
    by_state = defaultdict(list)
    for state, count in histogram(data, [*given, "y"], weights, rows).items():
        by_state[state[:-1]].append(count)
    total = sum(map(sum, by_state.values()))
    return math.fsum(sum(counts) / total * entropy_of(counts) for counts in by_state.values())


def ranked(scored):
    """(columns, entropy) pairs by entropy; ties by fewer columns, then names."""
    groups = []
    for item in sorted(scored, key=lambda item: item[1]):
        if not groups or item[1] - groups[-1][-1][1] > 1e-12:
            groups.append([])
        groups[-1].append(item)
    return [item for group in groups for item in sorted(group, key=lambda i: (len(i[0]), i[0]))]


def search_tuples(data, names, max_size, beam, weights=None, rows=None):
    """Everything that the levels keep, best first."""
    everything, kept = [], [((), math.inf)]
    for size in range(1, max_size + 1):
        if beam is None:
            tuples = set(combinations(sorted(names), size))
        else:
            parents = [columns for columns, entropy in kept if entropy > 0]
            tuples = {tuple(sorted((*p, n))) for p in parents for n in names if n not in p}
        kept = ranked([(t, conditional_entropy(data, t, weights, rows)) for t in tuples])[:beam]
        everything += kept
    return ranked(everything)


def decompose(data, names, max_size, beam, max_splits=None, weights=None):
    """([(columns, rows) of each split], [rows of each leaf])"""

    def state_key(state):
        return [(value is None, value) for value in state]

    def cost(rows):
        counts = histogram(data, ["y"], weights, rows).values()
        return sum(counts) * entropy_of(counts)

    def varying(rows):
        return [name for name in names if len({data[name][row] for row in rows}) > 1]

    leaves, splits = [((), list(range(len(data["y"]))))], []
    while len(splits) != max_splits:
        open_leaves = [leaf for leaf in leaves if cost(leaf[1]) > 0 and varying(leaf[1])]
        if not open_leaves:
            break
        most = max(cost(rows) for _, rows in open_leaves)
        tied = [leaf for leaf in open_leaves if cost(leaf[1]) >= most * (1 - 1e-12)]
        place, rows = leaf = min(tied, key=lambda leaf: (len(leaf[0]), leaf[0]))
        columns = search_tuples(data, varying(rows), max_size, beam, weights, rows)[0][0]
        parts = defaultdict(list)
        for row in rows:
            parts[tuple(data[name][row] for name in columns)].append(row)
        leaves.remove(leaf)
        leaves += [((*place, i), parts[s]) for i, s in enumerate(sorted(parts, key=state_key))]
        splits.append((columns, rows))
    return splits, [rows for _, rows in leaves]
