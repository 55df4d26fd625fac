"""`frontdesk smoke`: prove a deployed stack, with its own permissions and its real model."""

import click


@click.command()
@click.option("--stack", metavar="NAME", required=True, help="A stack that runs the sample shop.")
@click.option("--customer-token", envvar="SMOKE_CUSTOMER_TOKEN", show_envvar=True, help="From your own issuer.")
@click.option("--staff-token", envvar="SMOKE_STAFF_TOKEN", show_envvar=True, help="The same, with the role `support`.")
def smoke(stack: str, customer_token: str | None, staff_token: str | None) -> None:
    """Take one sample refund through a deployed stack."""
    from frontdesk.deploy.smoke import take_refund
    from frontdesk.deploy.stack import Stack

    take_refund(Stack.find(stack), customer_token, staff_token, click.echo)
    click.echo("The stack works.")
