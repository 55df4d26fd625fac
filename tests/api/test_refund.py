"""The main job, on both stores: ask, confirm, decide, pay once, and tell the customer."""

import pytest

DAY = 86_400


@pytest.fixture
def site(open_site, backend, store_url):
    return open_site(store=store_url)


def test_an_approved_refund_is_paid_once_across_restarts(site, backend):
    ada = site.customer()
    assert ada.say("I want a refund")["status"] == "awaiting_input"
    summary = ada.say("1001", "damaged")
    assert (summary["status"], summary["answer"]) == (
        "awaiting_confirmation",
        "Refund $59.90 for order 1001 (damaged)?",
    )
    site.restart()
    asked = ada.press("Confirm")
    approval = asked["card"]["approval_id"]
    assert (asked["status"], backend.writes) == ("awaiting_approval", [])

    site.restart()
    staff = site.staff("support")
    assert [found["approval_id"] for found in staff.get("/approvals", status="pending")["approvals"]] == [approval]
    decided = staff.decide(approval, comment="Photo seen").json()
    assert (decided["status"], decided["execution"], decided["decided_by"]) == ("approved", "succeeded", "support-1")
    assert staff.decide(approval).status_code == 409
    site.sweep(after=2 * DAY)

    [paid] = backend.writes
    assert (paid.path, paid.key) == ("/customers/ada/refunds", approval)
    assert paid.body == {"order_id": "1001", "amount": "59.90", "reason": "damaged"}
    assert ada.transcript().count("Refunded $59.90 for order 1001.") == 1
    [entry] = [entry for entry in staff.get("/audit", approval_id=approval)["entries"] if entry["decision"]]
    assert (entry["decision"], entry["role"], entry["comment"]) == ("approved", "support", "Photo seen")


def test_a_patch_changes_what_is_paid_and_what_the_customer_hears(site, backend):
    ada = site.customer()
    approval = ada.ask_for_refund()
    for amount in ("0", "-5", "59.91", "lots"):
        assert site.staff().decide(approval, patch={"amount": amount}).status_code == 422
    assert site.staff().decide(approval, patch={"order_id": "1002"}).status_code == 422
    assert site.staff().decide(approval, pach={"amount": "30"}).status_code == 422
    assert site.staff().decide(approval, patch={"amount": "30"}).status_code == 200
    assert [call.body["amount"] for call in backend.writes] == ["30.00"]
    assert ada.transcript()[-1] == "Refunded $30.00 for order 1001."


def test_a_reviewer_needs_the_tier_and_someone_elses_request(site, backend):
    approval = site.customer().ask_for_refund("1002")
    too_low = site.staff("support").decide(approval, patch={"amount": "50"})
    assert (too_low.status_code, "supervisor or finance" in too_low.json()["detail"]) == (403, True)
    assert site.staff("finance", subject="ada").decide(approval).status_code == 403
    assert backend.writes == []
    assert site.staff("supervisor").decide(approval).status_code == 200


@pytest.mark.parametrize("ending", ["rejected", "expired", "withdrawn"])
def test_any_other_ending_pays_nothing_and_is_told(site, backend, ending):
    ada = site.customer()
    approval = ada.ask_for_refund()
    if ending == "rejected":
        site.staff().decide(approval, "rejected")
    elif ending == "withdrawn":
        assert site.customer("bob").request("POST", f"/me/approvals/{approval}/withdraw").status_code == 404
        ada.request("POST", f"/me/approvals/{approval}/withdraw")
    site.sweep(after=DAY + 1)
    assert site.staff().get(f"/approvals/{approval}")["status"] == ending
    assert site.staff().decide(approval).status_code == 409
    assert sum(ending in text for text in ada.transcript()) == 1
    assert backend.writes == []
    assert ada.ask_for_refund() != approval


def test_a_plain_write_waits_for_consent_alone(site, backend):
    ada = site.customer()
    assert ada.say("change my address", "1003", "7 Mill Lane")["card"]["type"] == "confirmation"
    assert backend.writes == []
    done = ada.say("yes")
    assert (done["status"], done["answer"]) == ("done", "Order 1003 now goes to 7 Mill Lane.")
    assert [call.body for call in backend.writes] == [{"order_id": "1003", "address": "7 Mill Lane"}]


def test_a_handoff_is_claimed_answered_and_released(site):
    ada, staff = site.customer(), site.staff("support")
    assert ada.say("I want to talk to a person")["status"] == "with_human"
    [handoff] = staff.get("/handoffs")["handoffs"]
    path = f"/handoffs/{handoff['handoff_id']}"
    assert staff.post(f"{path}/claim").status_code == 200
    assert staff.post(f"{path}/messages", text="How can I help?").status_code == 200
    assert ada.transcript()[-1] == "How can I help?"
    assert staff.post(f"{path}/release").status_code == 200
    assert ada.say("where is my order", "1003")["answer"] == "Order 1003 is shipped."


def test_erasure_waits_for_open_operations_and_allows_no_second_refund(site, backend):
    ada = site.customer()
    approval = ada.ask_for_refund()
    assert ada.request("DELETE", "/me").status_code == 409
    site.staff().decide(approval)
    assert [found["conversation_id"] for found in ada.request("GET", "/me/export").json()["conversations"]] == ["c1"]
    assert ada.request("DELETE", "/me").status_code == 204
    assert ada.request("GET", "/conversations/c1/messages").status_code == 404
    assert "already been requested" in ada.say("I want a refund", "1001", "damaged")["answer"]
    assert len(backend.writes) == 1
