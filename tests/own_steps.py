"""Steps as a user would write them. `python own_steps.py NAME` filters CoNLL-U."""

import sys

ID, HEAD, LABEL = 0, 6, 7


def merge(words):
    for word in words:
        if word[LABEL].partition(":")[0] == "obl":
            word[LABEL] = "nmod"


def prague(words):
    """The last conjunction heads a coordination."""
    for first in words:
        conjuncts = [word for word in words if (word[HEAD], word[LABEL]) == (first[ID], "conj")]
        last = conjuncts[-1][ID] if conjuncts else None
        if conjunctions := [word for word in words if (word[HEAD], word[LABEL]) == (last, "cc")]:
            head = conjunctions[-1]
            head[HEAD], head[LABEL] = first[HEAD], first[LABEL]
            first[HEAD], first[LABEL] = head[ID], "member"
            for conjunct in conjuncts:
                conjunct[HEAD] = head[ID]


def from_prague(words):
    for head in words:
        members = [word for word in words if (word[HEAD], word[LABEL]) == (head[ID], "member")]
        if members:
            first = members[0]
            conjuncts = [word for word in words if (word[HEAD], word[LABEL]) == (head[ID], "conj")]
            first[HEAD], first[LABEL] = head[HEAD], head[LABEL]
            for conjunct in conjuncts:
                conjunct[HEAD] = first[ID]
            head[HEAD], head[LABEL] = (conjuncts[-1] if conjuncts else first)[ID], "cc"


def convert(text, step):
    blocks = [[line.split("\t") for line in block.split("\n")] for block in text.strip().split("\n\n")]
    for rows in blocks:
        step([row for row in rows if row[ID].isdigit()])
    return "".join("\n".join(map("\t".join, rows)) + "\n\n" for rows in blocks)


if __name__ == "__main__":
    steps = {"merge": merge, "prague": prague, "from_prague": from_prague}
    sys.stdout.write(convert(sys.stdin.read(), steps[sys.argv[1]]))
