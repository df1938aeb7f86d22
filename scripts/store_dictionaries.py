"""Learn the dictionaries kept in data/dictionaries: the offices', and five other choices of rows.

The first of those is the attacker's. Files that are there already are left as they are.

python scripts/store_dictionaries.py [TABLE ...]
"""

import sys

from dicpf.datasets import dictionaries, tables


def store(name: str) -> None:
    table = tables.load(name)
    for rows in table.office_rows, *map(table.stand_in_rows, range(5)):
        inputs = table.features, rows, dictionaries.default_rounds(table)
        path = dictionaries.STORED / dictionaries.file_name(*inputs)
        if not path.exists():
            dictionaries.write(path, dictionaries.learn_with_bar(*inputs))
        print(name, path)


if __name__ == "__main__":
    for name in sys.argv[1:] or tables.NAMES:
        store(name)
