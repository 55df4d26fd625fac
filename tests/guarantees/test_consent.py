"""Consent covers the arguments that were shown, and no others."""

from tests.guarantees import shop


def test_a_correction_recomputes_the_arguments_and_voids_the_earlier_button(site, backend):
    ada = site.customer()
    earlier = shop.to_confirm(ada, shop.REFUND)
    card = ada.say("sorry, I meant order 1002")["card"]
    assert (card["type"], card["args"]["order_id"], card["args"]["amount"]) == ("confirmation", "1002", "450.00")
    assert ada.post(button=earlier).json()["title"] == "Stale button"
    assert site.staff().get("/approvals")["approvals"] == []

    site.staff().decide(ada.press("Confirm")["card"]["approval_id"])
    assert [call.body for call in backend.writes] == [card["args"]]
