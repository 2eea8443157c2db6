"""What a command is, and the plain one that an analysis gets if its folder has none."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass

from plantar_dash.console import options
from plantar_dash.console.reply import Reply, show_progress, write_result
from plantar_dash.contract import AnyAnalysis
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import where_of, with_where
from plantar_dash.pipeline.filtering.typed import checked
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.settings import request_from_texts, settings_of


def _no_check(_arguments: Namespace) -> None:
    pass


@dataclass(frozen=True)
class Command:
    """`check` raises `Refused` for options that do not go together, which makes it a wrong call."""

    name: str
    purpose: str
    add_arguments: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], Reply]
    check: Callable[[Namespace], None] = _no_check


def plain_command(analysis: AnyAnalysis) -> Command:
    """An option for each simple field of the request. It prints the document's sentences and the tables."""
    settings = settings_of(analysis.request_type)

    def add_arguments(parser: ArgumentParser) -> None:
        options.add_study(parser)
        for setting in settings:
            parser.add_argument("--" + setting.name.replace("_", "-"), choices=setting.choices or None)
        if where_of(analysis.request_type()) is not None:
            options.add_where(parser)
        options.add_out(parser)

    def run(arguments: Namespace) -> Reply:
        given = {setting.name: getattr(arguments, setting.name) for setting in settings}
        texts = {name: text for name, text in given.items() if text is not None}
        request = request_from_texts(analysis.request_type, texts)
        study = open_study(arguments.study)
        request = with_where(request, checked(study, vars(arguments).get("where", ())))
        opened = analysis.open(study, running.run(study, analysis, request, show_progress()))
        write_result(analysis, opened, arguments.out)
        sentences = [words for section in analysis.document(opened).sections for words in section.lead]
        tables = analysis.tables(opened)
        data = {
            "summary": " ".join(sentences),
            "tables": {title: table.to_records() for title, table in tables.items()},
        }
        return Reply(data, "\n\n".join([*sentences, *(table.to_text() for table in tables.values())]))

    return Command(analysis.name, analysis.purpose, add_arguments, run)
