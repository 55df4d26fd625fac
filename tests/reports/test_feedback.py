"""A customer rates an answer."""

import pytest

from tests.support.probes import problem


def rate(customer, **body):
    return customer.request("POST", "/conversations/c1/feedback", json=body)


def verdicts(site):
    usage = site.staff().get("/reports/usage")["usage"]
    return usage["helpful"], usage["unhelpful"]


def test_a_changed_mind_is_counted_once_and_a_comment_keeps_the_rating(site):
    ada = site.customer()
    answer = ada.say("where is my order")["messages"][0]["id"]
    ada.say("1003")
    for _ in range(2):
        rate(ada, message_id=answer, rating="up")
    assert verdicts(site) == (1, 0)
    site.sweep(after=120)
    rate(ada, message_id=answer, rating=1)
    rate(ada, message_id=answer, comment="slow; call +1 415 555 0134")
    assert verdicts(site) == (0, 1)
    [turn] = site.staff().get("/turns", show="unhelpful")["turns"]
    assert (turn["number"], turn["feedback"]["rating"]) == (1, 1)
    assert turn["feedback"]["comment"] == "slow; call [phone ending 0134]"


@pytest.mark.parametrize(
    ("who", "body", "status"),
    [
        ("ada", {}, 422),
        ("ada", {"rating": 6}, 422),
        ("ada", {"helpful": True, "message_id": "9-1"}, 404),
        ("ben", {"helpful": True}, 404),
    ],
)
def test_feedback_that_is_empty_or_about_no_answer_of_theirs_is_refused(site, who, body, status):
    site.customer("ada").say("where is my order")
    problem(rate(site.customer(who), **body), status)
    assert verdicts(site) == (0, 0)
