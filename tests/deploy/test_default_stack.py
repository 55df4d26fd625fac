"""The template as it is cloned: the sample shop, Cognito and Bedrock."""

import pytest
from click.testing import CliRunner

from frontdesk.cli.main import main
from frontdesk.deploy.cognito import temporary_user
from tests.deploy.emulator import Stack
from tests.support.model_server import ModelServer, Reply

pytestmark = pytest.mark.deploy

REFUND = {"command": "trigger_flow", "flow": "refund_order", "slots": {"order_id": "1001"}}


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def stack(sam, emulator, sample_build, model):
    endpoint = model.environment["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"]
    return Stack(sam, emulator, "sample", sample_build).deploy(Variables=f"AWS_ENDPOINT_URL_BEDROCK_RUNTIME={endpoint}")


def test_smoke_takes_a_refund_through_the_model_and_leaves_no_user(stack, model):
    model.default = Reply(arguments={"commands": [REFUND], "confidence": 0.95, "reason": "asks for money back"})
    result = CliRunner().invoke(main, ["smoke", "--stack", "sample"])
    assert result.exit_code == 0, result.output
    assert "We've refunded $39.90 for order 1001" in result.output
    assert "nova-2-lite-v1:0 read the first message" in result.output
    for pool in ("CustomerPoolId", "StaffPoolId"):
        assert stack.aws("cognito-idp").list_users(UserPoolId=stack.outputs[pool])["Users"] == []


def test_smoke_fails_when_the_model_refuses(stack, model):
    model.default = Reply(status=403)
    result = CliRunner().invoke(main, ["smoke", "--stack", "sample"])
    assert result.exit_code == 1
    assert "the model read no message" in result.output


def test_neither_pools_token_passes_the_others_authorizer(stack):
    outputs = stack.outputs
    stack.aws("cognito-idp").create_group(UserPoolId=outputs["CustomerPoolId"], GroupName="finance")
    with (
        temporary_user(outputs["CustomerPoolId"], outputs["CustomerClientId"], "finance") as customer,
        temporary_user(outputs["StaffPoolId"], outputs["StaffClientId"], "finance") as staff,
    ):
        statuses = {
            path: [stack.http(token).get(path).status_code for token in (customer, staff, None)]
            for path in ("/me/memories", "/approvals", "/health")
        }
    assert statuses == {"/me/memories": [200, 401, 401], "/approvals": [401, 200, 401], "/health": [200, 200, 200]}


def test_deleting_the_stack_keeps_its_tables_and_users(stack):
    stack.sam("delete", "--stack-name", "sample", "--no-prompts", "--region", "us-east-1")
    tables = stack.aws("dynamodb").list_tables()["TableNames"]
    assert sorted(tables) == sorted([stack.outputs["TableName"], stack.outputs["AuditTableName"]])
    assert len(stack.aws("cognito-idp").list_user_pools(MaxResults=10)["UserPools"]) == 2
    assert stack.aws("lambda").list_functions()["Functions"] == []
