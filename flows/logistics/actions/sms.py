"""Texts a customer through SNS if SHOP_SMS is true. Otherwise the text only goes to the sample backend's outbox."""

import os
import re
from typing import Any

from frontdesk import Action, ActionResult, Domain, Tracker, Unavailable

_TEXTS = {
    "en": "Your order {order_id} has tracking number {tracking}.",
    "zh": "您的订单 {order_id} 运单号为 {tracking}。",
}


class SendSms(Action):
    name = "action_send_sms"

    async def run(self, tracker: Tracker, domain: Domain, **kwargs: Any) -> ActionResult:
        args = kwargs["args"]
        number = re.sub(r"[^+0-9]", "", args["sms_phone"])
        text = f"{domain.name}: {_TEXTS[tracker.language].format(**args)}"
        if os.environ.get("SHOP_SMS") == "true":
            return _publish(number, text)
        kwargs["records"].update("outbox", lambda sent: sent.update({kwargs["idempotency_key"]: [number, text]}))
        return ActionResult()


def _publish(number: str, text: str) -> ActionResult:
    import boto3
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError

    # The SDK's own retry could send the text twice.
    once = Config(retries={"total_max_attempts": 1}, connect_timeout=3, read_timeout=5)
    try:
        boto3.Session().client("sns", config=once).publish(PhoneNumber=number, Message=text)
    except ClientError as error:
        status = error.response["ResponseMetadata"]["HTTPStatusCode"]
        if status >= 500:
            raise Unavailable from error
        return ActionResult(success=False, status=status, body={"error": error.response["Error"]["Code"]})
    except BotoCoreError as error:
        raise Unavailable from error
    return ActionResult()
