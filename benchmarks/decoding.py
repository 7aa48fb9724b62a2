"""How often a class list in a legacy encoding is read rightly. The names are Faker's.

python -m benchmarks.decoding
"""

import random
from collections import Counter
from collections.abc import Iterator
from functools import cache

from faker import Faker

from analytics.ingest.reading.delimited import encoding_of

LISTS = 300  # of each script and size
SIZES = (3, 5, 25, 200)
WESTERN = "en_IE ga_IE fr_FR de_DE es_ES pt_BR it_IT nl_NL sv_SE da_DK fi_FI is_IS"
# The encoding, whose names they are, and whether only one to three of them are in the list.
SCRIPTS = {
    "Western, 1 to 3 names not ASCII": ("cp1252", WESTERN, True),
    "Western, 1 to 3 Irish or Spanish names": ("cp1252", "en_IE ga_IE es_ES", True),
    "Western, native names": ("cp1252", WESTERN, False),
    "Cyrillic": ("cp1251", "ru_RU uk_UA bg_BG", False),
    "Japanese": ("cp932", "ja_JP", False),
    "Simplified Chinese": ("gbk", "zh_CN", False),
    "Traditional Chinese": ("cp950", "zh_TW", False),
    "Korean": ("cp949", "ko_KR", False),
}


@cache
def names(locale: str, encoding: str) -> list[str]:
    fake = Faker(locale)
    fake.seed_instance(0)
    western = encoding in ("cp1252", "cp1251")
    drawn = (
        f"{fake.first_name()} {fake.last_name()}".replace("'", "’") if western else fake.name()
        for _ in range(2000)
    )
    return [name for name in drawn if name.encode(encoding, "ignore").decode(encoding) == name]


def class_lists(encoding: str, locales: str, few: bool, size: int, seed: int = 1) -> Iterator[str]:
    draw = random.Random(seed)
    while True:
        pool = names(draw.choice(locales.split()), encoding)
        chosen = draw.sample(names("en_US", "cp1252") if few else pool, size)
        if few and (unusual := [name for name in pool if not name.isascii()]):
            for at in draw.sample(range(size), draw.randint(1, 3)):
                chosen[at] = draw.choice(unusual)
        text = "Name,Group\r\n" + "".join(f"{name},{draw.choice('AB')}\r\n" for name in chosen)
        if not text.isascii():
            yield text


def outcome(text: str, encoding: str) -> str:
    data = text.encode(encoding)
    read = data.decode(encoding_of(data, "list.csv", None), "replace")
    return "right" if read == text else "wrong"


def main() -> None:
    for script, (encoding, locales, few) in SCRIPTS.items():
        for size in SIZES:
            lists = class_lists(encoding, locales, few, size)
            counts = Counter(outcome(next(lists), encoding) for _ in range(LISTS))
            print(f"{script}, {size} names: {dict(counts)}")


if __name__ == "__main__":
    main()
