"""Run the studies behind docs/findings.md, and remake that page's tables and figures.

Run: python benchmarks/findings.py TREEBANKS --out runs/findings
TREEBANKS is the folder that docs/development.md describes. It needs the `neural` extra. Trials are kept in
--out, so a second run trains nothing. `harness report` writes the page of any run folder there.
"""

import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

import findings_tables as tables
import findings_transfer as transfer
from findings_figure import families
from findings_statistics import Arm
from learnability.harness import Findings, Study, load_study, run_study
from learnability.harness.cli.progress import terminal_progress
from measuring import conclude

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "findings.md"
THE_21 = ["paper-dev-test", "v2.6"]
DATA = {
    "world": ["world", "paper-dev-test", "v2.6/ud-treebanks-v2.6/UD_English-GUM"],
    "sizes": ["world"],
    "designs": ["world"],
    "paper-small": THE_21,
    "attribution": THE_21,
    "tags": THE_21,
    "french": ["v2.16"],
    "word-order": ["world"],
    "word-order-neural": ["world"],
}
"""The folders of each study. One with no file in findings/ is built in."""


def study_named(name: str) -> Study:
    file = HERE / f"findings/{name}.toml"
    return load_study(file if file.exists() else name)


def all_studies(treebanks: Path, out: Path) -> Iterator[tuple[str, Study]]:
    """Yield each study with its data, by the name of its run folder. The samples of `joint` go into `out`."""
    for name, folders in DATA.items():
        yield name, study_named(name).overridden(data=[treebanks / folder for folder in folders])
    for size in transfer.TARGET_SIZES:
        study, samples = study_named("joint"), out / f"joint-{size}-data"
        transfer.write_joint_data(study, treebanks / "world", samples, size)
        yield f"joint-{size}", study.overridden(data=[samples])


def page_tables(arms: dict[str, dict[str, Arm]]) -> dict[str, tables.Rows]:
    """By the comment on the page that each stands under."""
    world, small = arms["world"].values(), arms["paper-small"]
    gold, predicted = (arms[name]["fast-transition"] for name in ("attribution", "tags"))
    delexicalised, neural = (list(arms[name].values()) for name in ("word-order", "word-order-neural"))
    joint = (arms[f"joint-{size}"]["fast-graph"] for size in transfer.TARGET_SIZES)
    return {
        "world": tables.pooled(*world),
        "releases": tables.releases(study_named("paper-small").treebanks, *world),
        "own-tests": tables.own_tests(*world),
        "constructions": tables.constructions(*world),
        "transfer": transfer.settings(*delexicalised, *neural),
        "word-order": transfer.word_order(delexicalised, neural),
        "joint": transfer.joint(study_named("joint"), *joint),
        "chosen-steps": tables.chosen_steps(arms["designs"]["fast-graph"].found),
        "european": tables.european(*world),
        "correlates": tables.correlates(*world),
        "sizes": tables.sizes(*arms["sizes"].values()),
        "designs": tables.designs(arms["designs"]["fast-graph"].found),
        "the-21": tables.the_21(*small.values()),
        "paper": tables.paper(small["fast-graph"].found),
        "properties": tables.properties(small["fast-graph"].found),
        "steps": tables.steps(gold),
        "tags": tables.tags(gold, predicted),
        "french": tables.by_treebank(*arms["french"].values()),
    }


def fill(page: str, name: str, rows: tables.Rows) -> str:
    """Replace the table under the page's comment of that name."""
    heading, *body = rows
    first, *rest = (f"| {' | '.join(row)} |\n" for row in (heading, *body))
    table = "".join([first, "|---" * len(heading) + "|\n", *rest])
    before, mark, after = re.split(rf"(<!-- {name} -->\n)(?:\|.*\n)*", page)
    return before + mark + table + after


def targets(found: Findings) -> dict[str, bool]:
    agreement = {row.measure: row for row in found.paper_agreement if not row.parser}
    least = {"uas": 0.85, "las": 0.75}
    ranks = {
        f"{m.upper()} ranks with ρ = {agreement[m].r:.3f}, at least {r}": agreement[m].r >= r
        for m, r in least.items()
    }
    distances = {
        f"{m.upper()} is {row.mean_distance:.3f} from Table 2, at most 0.02": row.mean_distance <= 0.02
        for m, row in agreement.items()
        if m not in least
    }
    return ranks | distances


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--out", type=Path, default=Path("runs/findings"))
    given = options.parse_args()
    arms = {}
    for name, study in all_studies(given.data, given.out):
        record = run_study(study.overridden(out=given.out / name), terminal_progress())
        if record.failed:
            sys.exit(f"A training failed: see {record.failed[0].log}")
        arms[name] = Arm.all_in(given.out / name)
    page = PAGE.read_text(encoding="utf-8")
    for name, rows in page_tables(arms).items():
        page = fill(page, name, rows)
    PAGE.write_text(page, encoding="utf-8")
    (PAGE.parent / "figures/families.svg").write_bytes(families(*arms["world"].values()))
    conclude(targets(arms["paper-small"]["fast-graph"].found))


if __name__ == "__main__":
    main()
