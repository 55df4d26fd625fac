"""Frontdesk's public Python API is the names below, and `frontdesk.testing`. All else may change."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from frontdesk.actions.base import Action, ActionResult, Unavailable, register_action
    from frontdesk.actions.records import Records
    from frontdesk.dialogue.policies import Policy
    from frontdesk.dialogue.tracker import Domain, Tracker

__all__ = ["Action", "ActionResult", "Domain", "Policy", "Records", "Tracker", "Unavailable", "register_action"]

_MODULES = ("actions.base", "actions.records", "dialogue.policies", "dialogue.tracker")


def __getattr__(name: str) -> object:
    # Imported on first use, so that an idle `expire` starts quickly.
    for module in _MODULES if name in __all__ else ():
        if found := getattr(import_module(f"frontdesk.{module}"), name, None):
            return found
    raise AttributeError(f"module 'frontdesk' has no attribute {name!r}")
