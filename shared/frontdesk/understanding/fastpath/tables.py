"""An evaluation as tables for the terminal."""

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from frontdesk.understanding.fastpath.evaluation import Evaluation

CONFUSIONS_LISTED = 15
CORNER = "Label \\ prediction"


def print_tables(evaluation: Evaluation) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(_summary(evaluation), "", _matrix(evaluation, console.width), "", _curve(evaluation))


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part} of {whole})" if whole else "none to measure"


def _summary(evaluation: Evaluation) -> Table:
    in_scope = [result for result in evaluation.results if result.flow]
    sure = [result for result in evaluation.results if result.sure]
    table = Table.grid(padding=(0, 2))
    table.add_row("Accuracy in scope", _share(sum(result.right for result in in_scope), len(in_scope)))
    table.add_row("Skip the model", _share(len(sure), len(evaluation.results)))
    table.add_row("Precision of those", _share(sum(result.right for result in sure), len(sure)))
    return table


def _matrix(evaluation: Evaluation, width: int) -> Table:
    counts, flows = evaluation.confusions, evaluation.flows
    names = [f"{number} {flow}" for number, flow in enumerate(flows, 1)] + ["out of scope"]
    cell = 1 + len(str(max(len(flows), *counts.values())))
    if max(map(len, [CORNER, *names])) + cell * len(flows) < width:
        table = Table(CORNER, box=None, padding=(0, 1, 0, 0))
        for number in range(1, len(flows) + 1):
            table.add_column(str(number), justify="right")
        for name, flow in zip(names, [*flows, ""], strict=True):
            cells = (Text(str(counts[flow, best] or "."), "green" if best == flow else "") for best in flows)
            table.add_row(name, *cells)
        return table
    table = Table("Label", "Prediction", "Messages", box=None, title="Confusion (the picture has the whole matrix)")
    wrong = [(flow, best, count) for (flow, best), count in counts.most_common() if flow != best]
    for flow, best, count in wrong[:CONFUSIONS_LISTED]:
        table.add_row(flow or "out of scope", best, str(count))
    return table


def _curve(evaluation: Evaluation) -> Table:
    table = Table(*(Column(name, justify="right") for name in ("Threshold", "Misroutes", "Escalations")), box=None)
    total = len(evaluation.results)
    for point in evaluation.curve():
        table.add_row(f"{point.threshold:.2f}", _share(point.misroutes, total), _share(point.escalations, total))
    return table
