"""Round-trips seeded tables through `picksel --rows` and `--json`, with Python's csv and json as the judges.

Usage: tables.py COUNT. It prints how many tables agreed, or fails on the first that does not.
"""

import csv
import io
import json
import random
import subprocess
import sys

PIECES = ["a", "Zoë", " ", ",", ";", "\t", '"', "'", "\n", "\r\n", "\\", "=1+1", "|", "007", "€", "{", "NA"]
WIDE = ["日本", "𝄞", "\u2028", "\x1b[2J"]
CLASSES = ["dog", 'a "b", c', "é;x"]


def text(rng, pieces):
    return "".join(rng.choices(pieces, k=rng.randrange(5)))


def value(rng, depth=0):
    kinds = [None, True, rng.randrange(-(10**20), 10**20), rng.uniform(-1, 1) * 10 ** rng.randrange(-30, 30)]
    kinds.append(text(rng, PIECES + WIDE + ["\0"]))
    if depth < 3 and rng.random() < 0.3:
        return rng.choice([[value(rng, depth + 1) for _ in range(rng.randrange(3))], {text(rng, PIECES): value(rng, depth + 1)}])
    return rng.choice(kinds)


def picksel(data, *options):
    done = subprocess.run(["picksel", "--list", "--table", "-", *options], input=data, capture_output=True)
    assert done.returncode == 0, (data, done.stderr)
    return done.stdout


def scored(rng):
    paths = rng.sample([f"{number}, é.jpg" for number in range(8)], rng.randrange(1, 9))
    return [(path, rng.uniform(-1, 1) * 10 ** rng.randrange(-7, 7)) for path in paths]


def check_delimited(rng):
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    pieces = PIECES + (WIDE if encoding != "cp1252" else [])
    dialect = {"delimiter": rng.choice(",;\t"), "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])}
    header = ["path", "score"] + [f"f{number}{text(rng, pieces).strip()}x" for number in range(rng.randrange(4))]
    sign = rng.choice(".,")
    pairs = scored(rng)
    rows = [[path, repr(score).replace(".", sign)] + [text(rng, pieces) for _ in header[2:]] for path, score in pairs]
    order = rng.sample(range(len(header)), len(header))
    header, *rows = [[row[index] for index in order] for row in [header] + rows]
    saved = io.StringIO()
    writer = csv.writer(saved, lineterminator=rng.choice(["\n", "\r\n"]), **dialect)
    writer.writerows([["Scores of run 7"], []] * rng.randrange(2) + [header])
    for row in rows:
        writer.writerows([row] + [[]] * (rng.random() < 0.1))
    data = saved.getvalue().encode(encoding)
    name = rng.choice(CLASSES)
    printed = picksel(data, "--rows", "--sort", "@score", "--mark", "class=" + name).decode(encoding)
    ranked = [row for _, row in sorted(zip((score for _, score in pairs), rows))]
    expected = [header + ["class", "rating", "tags"]] + [row + [name, "0", ""] for row in ranked]
    assert list(csv.reader(io.StringIO(printed, newline=""), **dialect)) == expected, (data, printed)
    objects = [json.loads(line) for line in picksel(data, "--json").splitlines()]
    assert [(each["id"], each["fields"]["score"]) for each in objects] == pairs, (data, objects)


def check_json_lines(rng):
    pairs = scored(rng)
    rows = [{text(rng, PIECES + WIDE): value(rng) for _ in range(rng.randrange(4))} | {"path": path, "score": score} for path, score in pairs]
    data = "".join(json.dumps(row, ensure_ascii=rng.random() < 0.5) + rng.choice(["\n", "\r\n", "\n\n"]) for row in rows).encode()
    name = rng.choice(CLASSES)
    printed = picksel(data, "--rows", "--sort", "@score", "--mark", "class=" + name)
    added = {"class": name, "rating": 0, "tags": []}
    expected = [list((row | added).items()) for row in sorted(rows, key=lambda row: row["score"])]
    assert [list(json.loads(line).items()) for line in printed.splitlines()] == expected, (data, printed)
    assert [json.loads(line)["fields"] for line in picksel(data, "--json").splitlines()] == rows, data


count = int(sys.argv[1])
for seed in range(count):
    (check_delimited if seed % 3 else check_json_lines)(random.Random(seed))
print(count)
