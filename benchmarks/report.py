"""Make Markdown tables and plots from RESULTS, a folder of the benchmarks' JSON.

Each file gets a page beside it. With --docs, the tables go into those documents instead, between a line such as
`<!-- FILE: TABLE -->` and the line `<!-- end -->`, and the plots into docs/figures.
"""

import json
import re
from pathlib import Path
from typing import Any

import click

from .findings import findings

SLOT = re.compile(r"(<!-- ([\w-]+): (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
SHOWN_FROM = {"timeouts to 5 s": 0.01, "timeouts to a minute": 1}  # seconds


def load(path: Path) -> dict[str, dict[str, Any]]:
    stored = json.loads(path.read_text(encoding="utf-8"))
    tables = {name: {label: row["values"] for label, row in rows.items()} for name, rows in stored.items()}
    if verdicts := {finding: {"holds here": verdict} for finding, verdict in findings(tables)}:
        tables["findings"] = verdicts
    return tables


def cell(value: Any, column: str = "") -> str:
    match value:
        case {"value": float(score), "confidence": float(half)}:
            return f"{score:.1f} ± {half:.1f}"
        case [str(), *_]:
            return "<br>".join(value)
        case list():
            return (" / " if " / " in column else ", ").join(cell(each, column) for each in value)
        case float() if column in ("p", "calibration error") or "loss" in column or "Ulam" in column:
            return f"{value:.3f}"
        case float() if column in ("mean arc length", "times as fast") or column.endswith("against one"):
            return f"{value:.2f}"
        case float() if "seconds" in column and value < 1:
            return f"{value:.2g}"
        case float() if value < 100.05:
            return f"{value:.1f}"
        case float() | int():
            return f"{value:,.0f}"
    return "" if value is None else str(value)


def curve(row: dict[str, Any], shortest: float) -> dict[str, str]:
    """A sample's BLEU, which starts at a longer timeout, comes with its interval."""
    cells = {}
    for at, seconds in enumerate(row["seconds"]):
        if seconds >= shortest:
            interval = f" ± {row['confidence'][at]:.1f}" if shortest else ""
            cells[f"{seconds} s"] = f"{row['BLEU'][at]:.1f}{interval} ({row['fallbacks, %'][at]:.0f}%)"
    return cells


def markdown(name: str, rows: dict[str, Any]) -> str:
    if name.startswith("timeouts"):
        rows = {setting: curve(row, SHOWN_FROM.get(name, 0)) for setting, row in rows.items()}
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    lines = [["", *columns], ["---"] * (len(columns) + 1)]
    lines += [[label, *(cell(row.get(column), column) for column in columns)] for label, row in rows.items()]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def plot(path: Path, folder: Path) -> list[Path]:
    try:
        from .plots import save_all
    except ImportError:
        raise click.ClickException("plots need the extra `plots`; run: pip install '.[plots]'") from None
    return save_all(load(path), folder, path.stem)


def write_page(path: Path) -> Path:
    sections = [f"## {name}\n\n{markdown(name, rows)}" for name, rows in load(path).items()]
    sections += [f"![{figure.stem}]({figure.name})\n" for figure in plot(path, path.parent)]
    page = path.with_suffix(".md")
    page.write_text("\n".join([f"# {path.stem}\n", *sections]), encoding="utf-8")
    return page


def fill(text: str, folder: Path) -> str:
    def table(slot: re.Match[str]) -> str:
        return slot[1] + markdown(slot[3], load(folder / f"{slot[2]}.json")[slot[3]]) + slot[4]

    return SLOT.sub(table, text)


@click.command(help=__doc__)
@click.argument("results", type=Path)
@click.option("--docs", is_flag=True)
def main(results: Path, docs: bool) -> None:
    for path in sorted(results.glob("*.json")):
        print(*plot(path, Path("docs/figures")) if docs else [write_page(path)], sep="\n")
    for document in [Path("README.md"), *Path("docs").glob("*.md")] if docs else []:
        document.write_text(fill(document.read_text(encoding="utf-8"), results), encoding="utf-8")


if __name__ == "__main__":
    main()
