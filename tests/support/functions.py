"""The Lambda handlers, each in a process of its own, called with the events that AWS sends."""

import json
import os
import subprocess
import sys
import uuid
from pathlib import Path
from urllib.parse import parse_qsl

import httpx

FUNCTIONS = Path(__file__).parents[2] / "functions"

SCHEDULED = {
    "version": "0",
    "id": "0b1c6e1e-5c0f-4f0e-9d55-0f4d2d7f6a10",
    "detail-type": "Scheduled Event",
    "source": "aws.scheduler",
    "account": "000000000000",
    "time": "2026-01-01T00:00:00Z",
    "region": "us-east-1",
    "resources": ["arn:aws:scheduler:us-east-1:000000000000:schedule/default/expire"],
    "detail": {},
}

_RUNTIME = """
import json, os, sys, types
replies, sys.stdout = sys.stdout, sys.stderr
from app import handler
context = types.SimpleNamespace(aws_request_id="test", get_remaining_time_in_millis=lambda: 60_000)
for line in sys.stdin:
    print(json.dumps(handler(json.loads(line), context)), file=replies, flush=True)
"""


class Function(httpx.BaseTransport):
    """It is also a transport, which turns a request into an HTTP API's event."""

    def __init__(self, name, **environment):
        self.process = subprocess.Popen(
            [sys.executable, "-c", _RUNTIME],
            cwd=FUNCTIONS / name,
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def close(self):
        with self.process:
            self.process.kill()

    def invoke(self, event):
        print(json.dumps(event), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def client(self):
        return httpx.Client(transport=self, base_url="http://127.0.0.1")

    def handle_request(self, request):
        reply = self.invoke(http_event(request))
        return httpx.Response(reply["statusCode"], headers=reply["headers"], content=reply["body"])


def http_event(request):
    query = request.url.query.decode()
    http = {"method": request.method, "path": request.url.path, "protocol": "HTTP/1.1", "sourceIp": "127.0.0.1"}
    return {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": request.url.path,
        "rawQueryString": query,
        "queryStringParameters": dict(parse_qsl(query)),
        "headers": dict(request.headers),
        "requestContext": {"apiId": "test", "http": http, "requestId": str(uuid.uuid4()), "stage": "$default"},
        "body": request.read().decode(),
        "isBase64Encoded": False,
    }
