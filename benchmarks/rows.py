"""What every benchmark reports."""

# Figure, target, measured.
Row = tuple[str, str, str]


def row(figure: str, target: str, measured: str, *, met: bool = True) -> Row:
    return figure, target, measured if met else f"{measured} (missed)"
