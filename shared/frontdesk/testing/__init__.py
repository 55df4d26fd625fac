"""Test an assistant from Python. The names below are public; the modules behind them are not."""

from frontdesk.testing.cases import Case, load_cases
from frontdesk.testing.conversation import Conversation
from frontdesk.testing.exchange import Exchange

__all__ = ["Case", "Conversation", "Exchange", "load_cases"]
