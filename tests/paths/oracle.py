"""The definitions of sequence mining, written out by brute force."""

from itertools import combinations, product

from hypothesis import strategies as st

steps = st.sets(st.integers(0, 4), min_size=1, max_size=3)
classes = st.lists(st.lists(steps, min_size=1, max_size=4), min_size=1, max_size=6)


def parse(text):
    """'(AB)(C)' as steps of letters' numbers."""
    return tuple(tuple(sorted(map(ord, step))) for step in text[1:-1].split(")("))


def inside(sequence, contiguous):
    """Every pattern that a sequence contains."""
    places = range(len(sequence))
    for length in range(1, len(sequence) + 1):
        for chosen in combinations(places, length):
            if not contiguous or chosen[-1] - chosen[0] == length - 1:
                yield from product(*(_subsets(sequence[at]) for at in chosen))


def large(sequences, needed, contiguous):
    """Each large pattern, with the learners who have it."""
    found = {}
    for learner, sequence in enumerate(sequences):
        for pattern in set(inside(sequence, contiguous)):
            found.setdefault(pattern, []).append(learner)
    return {pattern: who for pattern, who in found.items() if len(who) >= needed}


def maximal(sequences, needed, contiguous):
    found = large(sequences, needed, contiguous)
    contained = {small for big in found for small in inside(big, contiguous) if small != big}
    return {pattern: who for pattern, who in found.items() if pattern not in contained}


def _subsets(items):
    return [part for size in range(len(items)) for part in combinations(sorted(items), size + 1)]
