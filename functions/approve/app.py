"""The staff's API and console."""

from frontdesk.lambdas import api_handler

handler = api_handler("staff")
