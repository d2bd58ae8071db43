"""Plain-text `--help` that groups a command's options by purpose."""

from typing import Any

from typer.core import TyperCommand

COMMON = "Common options"
DATA = "Choosing and preparing the data"
SCHEMES = "Schemes and transformations"
TRAINING = "Training"
SCORING = "Scoring and reporting"
RUNNING = "Running"
_ORDER = ("Arguments", "Options", COMMON, DATA, SCHEMES, TRAINING, SCORING, RUNNING)


class GroupedCommand(TyperCommand):
    """A command whose help has a section for each `rich_help_panel`.

    Typer itself shows those groups only in Rich's boxes, which are slow to load and awkward to copy from.
    """

    def format_options(self, ctx: Any, formatter: Any) -> None:
        parameters = self.get_params(ctx)
        is_grouped = any(getattr(parameter, "rich_help_panel", None) == COMMON for parameter in parameters)
        sections: dict[str, list[tuple[str, str]]] = {title: [] for title in _ORDER}
        for parameter in parameters:
            entry = parameter.get_help_record(ctx)
            if not entry:
                continue
            if parameter.param_type_name == "argument":
                title = "Arguments"
            elif is_grouped:
                title = getattr(parameter, "rich_help_panel", None) or COMMON
            else:
                title = "Options"
            sections[title].append(entry)
        for title, entries in sections.items():
            if entries:
                with formatter.section(title):
                    formatter.write_dl(entries)
