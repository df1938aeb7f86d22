"""Learn the dictionaries kept in data/dictionaries: the offices' and the attacker's, for each named table.

python scripts/store_dictionaries.py [TABLE ...]
"""

import sys

from dicpf.datasets import dictionaries, tables


def store(name: str) -> None:
    table = tables.load(name)
    for rows in table.office_rows, table.stand_in_rows():
        inputs = table.features, rows, dictionaries.default_rounds(table)
        path = dictionaries.STORED / dictionaries.file_name(*inputs)
        dictionaries.write(path, dictionaries.learn_with_bar(*inputs))
        print(name, path)


if __name__ == "__main__":
    for name in sys.argv[1:] or tables.NAMES:
        store(name)
