import pytest

from analytics.wording import listed


@pytest.mark.parametrize(
    ("names", "most", "said"),
    [
        ("", None, ""),
        ("A", 1, "A"),
        ("ABC", 3, "A, B and C"),
        ("ABCDE", 2, "A, B and 3 more"),
        (["Silva, Ana", "Berg, Gus", "Li"], None, "Silva, Ana; Berg, Gus and Li"),
    ],
)
def test_a_list_reads_as_a_sentence(names, most, said):
    assert listed(iter(names), most) == said
