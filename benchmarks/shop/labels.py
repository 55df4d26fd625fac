"""What the sample shop should do with each of Bitext's intents. This mapping is model-labelled."""

POLICY, PERSON = "policy_question", "person"

# The first is the best. The shop has nothing for an intent that is not here.
EXPECTED = {
    "cancel_order": ["cancel_order"],
    "change_shipping_address": ["change_address"],
    "set_up_shipping_address": ["change_address"],
    "complaint": ["file_complaint"],
    "get_refund": ["refund_order"],
    "track_order": ["track_shipment"],
    "track_refund": ["refund_status"],
    "check_cancellation_fee": [POLICY],
    "check_payment_methods": [POLICY],
    "check_refund_policy": [POLICY],
    "delivery_options": [POLICY],
    "delivery_period": [POLICY, "track_shipment"],
    "contact_customer_service": [PERSON, "open_ticket"],
    "contact_human_agent": [PERSON],
    "payment_issue": ["open_ticket"],
    "recover_password": ["open_ticket"],
    "registration_problems": ["open_ticket"],
}
