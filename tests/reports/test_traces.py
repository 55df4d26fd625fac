"""Staff can see why each turn went as it did."""

import json

from tests.support.model_server import INPUT_TOKENS, OUTPUT_TOKENS, Reply


def understood(*commands):
    return Reply({"commands": list(commands), "confidence": 0.9, "reason": "asks after a parcel"})


def test_a_refunds_traces_follow_it_from_the_route_to_the_payment(site):
    approval = site.customer().ask_for_refund()
    site.staff().decide(approval)
    traces = [turn["trace"] for turn in site.staff().get(f"/approvals/{approval}/turns")["turns"]]
    opening, lookup, _, consent, outcome = traces

    assert [trace["rung"] for trace in traces] == ["fast_path", "answer", "answer", "button", None]
    assert opening["route"] == ["refund_order"] and opening["confidence"] > 0.5 and opening["reason"]
    assert {"understand", "supervisor", "policy", "action", "response"} <= {node["node"] for node in lookup["nodes"]}
    for trace, name in ((lookup, "action_get_order"), (outcome, "action_refund")):
        [call] = trace["actions"]
        assert (call["name"], call["status"], call["retries"]) == (name, "succeeded", 0)
        assert call["args_hash"] and call["ms"] > 0
    assert consent["approval_id"] == outcome["approval_id"] == approval
    assert outcome["flows"] == [{"flow": "refund_order", "change": "completed"}]


def test_a_trace_and_the_report_count_the_models_work(open_site, backend, model):
    site = open_site(model="bedrock:test")
    model.play(understood({"command": "fly"}, {"command": "trigger_flow", "flow": "track_order"}))
    site.customer().say("zzyzx kaput", "1003")
    trace = site.staff().get("/turns", show="routed")["turns"][0]["trace"]
    assert (trace["rung"], trace["confidence"], trace["reason"]) == ("model", 0.9, "asks after a parcel")
    assert (trace["model_calls"], trace["input_tokens"], len(trace["schema_errors"])) == (1, INPUT_TOKENS, 1)

    usage = site.staff().get("/reports/usage")["usage"]
    assert usage["share_without_model"] == 0.5
    assert usage["tokens_per_conversation"] == INPUT_TOKENS + OUTPUT_TOKENS


def test_staff_read_turns_with_personal_data_masked(site):
    site.customer().say("I want to talk to a person", "please call +1 415 555 0134")
    [handoff] = site.staff().get("/handoffs")["handoffs"]
    for path in ("/turns", f"/handoffs/{handoff['handoff_id']}/turns"):
        shown = json.dumps(site.staff().get(path))
        assert "please call [phone ending 0134]" in shown and '"escalation": "requested"' in shown
        assert "415 555" not in shown


def test_the_latest_turns_come_in_pages_newest_first(site):
    ada = site.customer()
    for text in ("where is my order", "1003", "zzyzx kaput"):
        site.clock.ahead += 1
        ada.say(text)
    first = site.staff().get("/turns", limit=2)
    rest = site.staff().get("/turns", limit=2, after=first["next"])
    assert [turn["number"] for turn in first["turns"] + rest["turns"]] == [3, 2, 1] and rest["next"] is None
    assert [turn["number"] for turn in site.staff().get("/turns", show="missed")["turns"]] == [3]
