"""Run the studies behind docs/findings.md, and remake that page's tables and figures.

Run: python benchmarks/findings.py DATA... --out runs/findings
DATA holds the paper's 21 treebanks in UD 2.6, and French-ParisStories and French-Sequoia in UD and SUD 2.16.
It needs the `neural` extra. Trials are kept in --out, so a second run trains nothing.
"""

import re
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path

import findings_tables as tables
from findings_statistics import Arm
from learnability.harness import Findings, load_study, run_study, write_report
from learnability.harness.cli.progress import terminal_progress
from measuring import conclude

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "findings.md"
STUDIES = {"paper-small": "paper-small"} | {path.stem: path for path in sorted(HERE.glob("findings/*.toml"))}
FIGURES = {
    "forest-las.svg": "paper-small",
    "beside-paper.svg": "paper-small",
    "attribution.svg": "attribution",
}


def page_tables(arms: dict[str, dict[str, Arm]]) -> dict[str, tables.Rows]:
    """By the comment on the page that each stands under."""
    small, french, encoder = (arms[name] for name in ("paper-small", "french", "encoder"))
    gold, predicted = (arms[name]["fast-transition"] for name in ("attribution", "tags"))
    found = small["fast-graph"].found
    return {
        "yardsticks": tables.yardsticks(*small.values()),
        "baseline": tables.baseline(*small.values()),
        "spread": tables.spread(found),
        "french": tables.by_treebank(*french.values()),
        "steps": tables.steps(gold),
        "heads-or-labels": tables.heads_or_labels(gold),
        "families": tables.families(found, french["fast-graph"].found),
        "tags": tables.changes(("Gold tags", gold), ("Predicted tags", predicted)),
        "encoder": tables.changes(*((f"`{name}`", encoder[name]) for name in ("fast-graph", "neural-graph"))),
        "correlates": tables.correlates(found),
        "paper": tables.paper(found),
    }


def fill(page: str, name: str, rows: tables.Rows) -> str:
    """Replace the table under the page's comment of that name."""
    heading, *body = rows
    table = "".join(f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *body))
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
    options.add_argument("data", type=Path, nargs="+")
    options.add_argument("--out", type=Path, default=Path("runs/findings"))
    given = options.parse_args()
    for name, source in STUDIES.items():
        record = run_study(
            load_study(source).overridden(data=given.data, out=given.out / name), terminal_progress()
        )
        if record.failed:
            sys.exit(f"A training failed: see {record.failed[0].log}")
        write_report(given.out / name)
    arms, page = {name: Arm.all_in(given.out / name) for name in STUDIES}, PAGE.read_text(encoding="utf-8")
    for name, rows in page_tables(arms).items():
        page = fill(page, name, rows)
    PAGE.write_text(page, encoding="utf-8")
    for name, study in FIGURES.items():
        shutil.copy(given.out / study / "figures" / name, PAGE.parent / "figures")
    conclude(targets(arms["paper-small"]["fast-graph"].found))


if __name__ == "__main__":
    main()
