"""template.yaml agrees with the code that it deploys, and with its docs."""

import json
import re

import pytest
import yaml

from frontdesk.api.apps import build_app, customer_routers, staff_routers
from frontdesk.deploy.runtime import stack_variables
from frontdesk.settings import Settings
from frontdesk.store.dynamodb_items import table_definition
from tests.deploy.emulator import ROOT


class Loader(yaml.SafeLoader):
    """Reads `!Ref X` as X."""


Loader.add_multi_constructor(
    "!", lambda loader, _, node: node.value if isinstance(node, yaml.ScalarNode) else loader.construct_sequence(node)
)
TEXT = (ROOT / "template.yaml").read_text()
TEMPLATE = yaml.load(TEXT, Loader)
OPEN = re.compile(r"/(health|widget\.js|assets/.*|console(/.*)?)?")


def resources(kind):
    found = TEMPLATE["Resources"].items()
    return {name: resource.get("Properties") for name, resource in found if resource["Type"] == f"AWS::{kind}"}


ROUTES = {
    route["RouteKey"]: route for route in resources("ApiGatewayV2::Route").values() if route["ApiId"] == "HttpApi"
}


def gateway(method, path):
    """The function and the authorizer that API Gateway picks: an exact route, or else the longest greedy one."""
    parts = path.split("/")
    greedy = ("/".join([*parts[:length], "{proxy+}"]) for length in range(len(parts) - 1, 0, -1))
    route = next(
        (ROUTES[key] for key in (f"{method} {path}", *(f"{method} {p}" for p in greedy)) if key in ROUTES), None
    )
    return route and (re.search(r"(\w+)Integration", route["Target"])[1], route.get("AuthorizerId"))


@pytest.mark.parametrize(
    ("routers", "function", "authorizer"),
    [(customer_routers, "Chat", "CustomerAuthorizer"), (staff_routers, "Approve", "StaffAuthorizer")],
)
def test_every_route_reaches_its_function_behind_its_authorizer(routers, function, authorizer):
    calls = [
        (method, re.sub(r"\{.*?\}", "x", route.path))
        for router in routers()
        for route in router.routes
        for method in route.methods
    ]
    assert len(calls) > 10
    expected = {(method, path): (function, None if OPEN.fullmatch(path) else authorizer) for method, path in calls}
    assert {call: gateway(*call) for call in calls} == expected


def test_only_pages_and_health_are_open_and_they_only_read(site):
    assert "/health" in build_app(site.desk).openapi()["paths"]
    assert gateway("GET", "/health") == ("Chat", None)
    for key, route in ROUTES.items():
        method, path = key.split()
        is_open = method == "GET" and OPEN.fullmatch(path)
        assert route.get("AuthorizationType") == (None if is_open else "JWT"), key


@pytest.mark.parametrize(("name", "table"), [("Table", "main"), ("AuditTable", "audit")])
def test_the_tables_are_those_that_the_store_makes(name, table):
    declared, wanted = resources("DynamoDB::Table")[name], table_definition(name, table)
    del wanted["TableName"]
    assert {key: declared[key] for key in wanted} == wanted
    assert declared["TimeToLiveSpecification"] == {"AttributeName": "ttl", "Enabled": True}


def test_every_variable_is_a_setting():
    names = {name for name in TEMPLATE["Globals"]["Function"]["Environment"]["Variables"] if "FRONTDESK_" in name}
    assert names - {f"FRONTDESK_{field.upper()}" for field in Settings.model_fields} == {"FRONTDESK_VARIABLES"}


def test_alarms_and_the_dashboard_watch_metrics_that_are_sent():
    widgets = json.loads(resources("CloudWatch::Dashboard")["Dashboard"]["DashboardBody"])["widgets"]
    metrics = [metric[:2] for widget in widgets for metric in widget["properties"]["metrics"]]
    metrics += [(alarm["Namespace"], alarm["MetricName"]) for alarm in resources("CloudWatch::Alarm").values()]
    source = "".join(file.read_text() for file in (ROOT / "shared").rglob("*.py"))
    assert [name for namespace, name in metrics if namespace == "Frontdesk" and f'"{name}"' not in source] == []


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ("", {}),
        ("SHOP_URL=https://shop.example/a?b=c,d#e", {"SHOP_URL": "https://shop.example/a?b=c,d#e"}),
        (" A=1  B='两 个' C= ", {"A": "1", "B": "两 个", "C": ""}),
        *((refused, None) for refused in ("A", "A=1 2", "A='1", 'A="1"', "A=it's", "A=1\nB", "A=1\\", "=1")),
    ],
)
def test_cloudformation_accepts_only_variables_that_a_function_can_read(text, variables):
    accepted = re.fullmatch(TEMPLATE["Parameters"]["Variables"]["AllowedPattern"], text)
    assert (stack_variables({"FRONTDESK_VARIABLES": text}) if accepted else None) == variables


def test_the_layer_pins_the_versions_that_are_tested():
    tested = {line.split()[0] for line in (ROOT / "requirements/dev.txt").read_text().splitlines()}
    assert set((ROOT / "shared/frontdesk/deploy/requirements.txt").read_text().split()) - tested == set()


def test_the_docs_cover_each_parameter_and_alarm():
    deploying, operating = ((ROOT / "docs" / name).read_text() for name in ("deploying.md", "operating.md"))
    assert [name for name in TEMPLATE["Parameters"] if f"`{name}`" not in deploying] == []
    assert [name for name in resources("CloudWatch::Alarm") if name not in operating] == []
