"""The spreadsheet libraries alone, on the benchmark's enemies; and a designer who changes 1% of the cells.

Usage: bare_sheet.py write JSON XLSX | read XLSX | change XLSX XLSX
"""

import sys


def write(source, target):
    import json  # noqa: PLC0415  each command pays only for its own imports

    import xlsxwriter  # noqa: PLC0415

    with open(source) as file, xlsxwriter.Workbook(target, {"in_memory": True}) as book:
        enemies, attacks, row = book.add_worksheet(), book.add_worksheet(), 0
        for number, enemy in enumerate(json.load(file)):
            for attack in enemy.pop("attacks"):
                attacks.write_row(row, 0, [enemy["id"], *attack.values()])
                row += 1
            enemies.write_row(number, 0, enemy.values())


def read(source):
    from python_calamine import load_workbook  # noqa: PLC0415

    book = load_workbook(source)
    for name in ("enemies", "enemies.attacks"):
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()


def change(source, target):
    """Every third enemy gains a point of health, which is in column D."""
    import re  # noqa: PLC0415
    import zipfile  # noqa: PLC0415

    def tougher(found):
        return found[1] + b"%d" % (int(found[3]) + (int(found[2]) % 3 == 0))

    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "xl/worksheets/sheet1.xml":
                content, count = re.subn(rb'(<c r="D(\d+)" s="\d+"><v>)(\d+)', tougher, content)
                assert count
            new.writestr(name, content)


if __name__ == "__main__":
    {"write": write, "read": read, "change": change}[sys.argv[1]](*sys.argv[2:])
