"""`frontdesk layer`: what `sam build` runs."""

from pathlib import Path

import click


@click.command()
@click.argument("project", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--output",
    metavar="FOLDER",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="A new or empty folder.",
)
def layer(project: Path, output: Path) -> None:
    """Build the Lambda layer. `sam build` runs this."""
    from frontdesk.deploy.layer import MAX_BYTES, MIB, build_layer

    size = build_layer(project, output.resolve())
    click.echo(f"The layer is {size / MIB:.0f} MiB, of {MAX_BYTES // MIB} allowed.")
