"""Runs each minute: expires approvals, and finishes whatever a crash left."""

from frontdesk.lambdas import expire_handler

handler = expire_handler()
