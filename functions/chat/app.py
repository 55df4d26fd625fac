"""The customers' API."""

from frontdesk.lambdas import api_handler

handler = api_handler("customer")
