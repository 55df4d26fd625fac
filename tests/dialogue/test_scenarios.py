"""The numbered scenarios that need more than a YAML conversation. The rest are in shop/tests/scenarios.yml."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest


def copy_of(shop, folder, old, new):
    """The shop with one edit."""
    file = shutil.copytree(shop.settings.assistant, folder, ignore=shutil.ignore_patterns("tests")) / "shop.yml"
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")
    return folder


def test_scenario_01_a_correction_kills_the_earlier_confirm_button(shop):
    ada = shop.customer()
    ada.say("refund order 1001", "damaged")
    earlier = ada.buttons["Confirm"]
    assert ada.say("sorry, I meant order 1002")["card"]["args"]["amount"] == "450.00"

    assert ada.post(button=earlier).status_code == 422
    assert shop.staff().get("/approvals")["approvals"] == []
    assert ada.press("Confirm")["card"]["args"] == {"order_id": "1002", "amount": "450.00", "reason": "damaged"}


@pytest.mark.parametrize("typed", [" 00123", "#00123", "００１２３", "it's ＃００１２３."])
def test_scenario_08_an_order_number_keeps_its_zeros_and_loses_its_decoration(shop, backend, typed):
    shop.customer().say("change my address", typed, "5 Mill Lane", "yes")
    assert backend.calls[0].path == "/customers/ada/orders/00123"
    assert [call.body["order_id"] for call in backend.writes] == ["00123"]


@pytest.mark.parametrize("address", ["Flat {amount}, {customer.id} Row", "Block 0[ West", "<b>7</b> Elm & Oak ${HOME}"])
def test_scenario_13_markup_in_an_address_is_only_text(shop, backend, address):
    ada = shop.customer()
    asked = ada.say("change my address", "1001", address)
    assert (asked["answer"], asked["card"]["args"]["address"]) == (f"Send 1001 to {address}?", address)
    assert ada.press("Confirm")["answer"] == f"1001 goes to {address}."
    assert [call.body["address"] for call in backend.writes] == [address]


def test_scenario_14_a_confirmation_resent_during_a_slow_write_gets_the_first_ones_reply(shop, backend):
    ada = shop.customer()
    ada.say("cancel order 1001")
    consent = {"button": ada.buttons["Confirm"], "message_id": "m1"}
    writing, released = threading.Event(), threading.Event()

    def slowly(call):
        writing.set()
        released.wait(10)

    backend.script.append(slowly)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(ada.post, **consent)
        assert writing.wait(10)
        threading.Timer(0.3, released.set).start()
        second = ada.post(**consent)
    if second.status_code == 409:
        # A busy machine outlasted the wait. The client is told to try again.
        second = ada.post(**consent)

    assert second.json() == first.result().json()
    assert second.json()["answer"] == "1001 is cancelled."
    assert len(backend.writes) == 1


def test_scenario_15_a_waiting_conversation_does_not_see_newly_deployed_steps(shop, tmp_path):
    ada = shop.customer()
    ada.say("refund order 1001")
    edited = "      - {id: first, collect: note}\n      - {id: why, collect: reason}\n      - collect: wrapped\n"
    shop.restart(copy_of(shop, tmp_path / "next", "      - collect: reason\n", edited))

    assert ada.say("damaged")["answer"] == "Refund $59.90 for 1001 (damaged)?"
    shop.staff().decide(ada.press("Confirm")["card"]["approval_id"])
    assert ada.transcript()[-1] == "Refunded 1001."
    assert ada.say("refund order 1002")["answer"] == "What should the card say?"


def test_scenario_16_a_backend_that_hangs_costs_one_turn(shop, backend, tmp_path, monkeypatch):
    shop.restart(copy_of(shop, tmp_path / "hasty", "      set: {", "      timeout: 0.2\n      set: {"))
    ada, released = shop.customer(), threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(backend, "answer", lambda call: released.wait(10) and None)
        assert "unavailable" in ada.say("where is order 1003")["answer"]
    released.set()
    assert ada.say("where is order 1003")["answer"] == "1003 is shipped."


def test_scenario_16_an_action_that_raises_costs_one_turn(open_site, request):
    ada = open_site(request.path.with_name("language")).customer()
    answer = ada.say("run the faulty action")["answer"]
    assert answer == "Sorry, something went wrong on our side, and I couldn't finish that."
    assert ada.say("paint it")["answer"] == "Colour?"


def test_scenario_19_after_a_handoff_only_staff_hear_the_customer(shop, backend):
    ada, staff = shop.customer(), shop.staff("support")
    ada.say("let me talk to a person")
    written = ["hello?", "cancel order 1001", "yes"]
    replies = [ada.say(text) for text in written]
    assert [(reply["status"], reply["messages"]) for reply in replies] == [("with_human", [])] * 3
    assert backend.calls == []

    (handoff,) = staff.get("/handoffs")["handoffs"]
    seen = staff.get(f"/handoffs/{handoff['handoff_id']}/messages")["messages"]
    assert [message["text"] for message in seen][-3:] == written
