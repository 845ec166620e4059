from datetime import datetime

import pytest

from pinecall_tui.models.calls.call_lists import CallFilter, parse_filter
from pinecall_tui.models.filters import BadFilter, since_of
from pinecall_tui.models.query import Query, parse_query

WEDNESDAY = datetime(2025, 3, 12, 15, 0)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("12h", "2025-03-12 03:00"),
        ("30m", "2025-03-12 14:30"),
        ("2D", "2025-03-10 15:00"),
        ("Friday", "2025-03-07"),
        ("fri", "2025-03-07"),
        ("wednesday", "2025-03-12"),
        ("yesterday", "2025-03-11"),
        ("2025-02-28", "2025-02-28"),
        ("2025-02-28T10:30", "2025-02-28 10:30"),
    ],
)
def test_since_takes_a_span_a_day_or_a_date(typed, meant):
    assert since_of(typed, WEDNESDAY.timestamp()) == datetime.fromisoformat(meant).timestamp()


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("jugde:consent", "jugde: is not a filter. Did you mean judge:?"),
        ("x:1", "The filters are judge:, since:, version:"),
        ("since:firday", "not firday. Did you mean friday?"),
        ("since:7", "Did you mean 7d?"),
        ("since:2weeks", "Did you mean 2w?"),
        ("since:2025-02-30", "not 2025-02-30."),
        ("since:0001-01-01", "not 0001-01-01."),
        ("since:2999-01-01", "is in the future"),
        ("version:3,new", "such as v3, not new."),
        ("status:wiating", "Did you mean waiting?"),
        ("env:staging", "env: takes production or sandbox, not staging."),
    ],
)
def test_a_mistyped_filter_is_named(typed, said):
    with pytest.raises(BadFilter) as raised:
        parse_query(typed)
    assert said in str(raised.value)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("10:30", "10 30"),
        ("https://maple.example/a", "https maple example a"),
        ("tel:+34600", "tel 34600"),
        ('"slot:tuesday"', "slot tuesday"),
        ("note: since:", "note"),
    ],
)
def test_other_text_with_a_colon_is_searched_for(typed, words):
    assert parse_query(typed) == Query((words,))


def test_a_search_of_calls_is_one_phrase_and_filters():
    typed = '"Ana Ruiz" 10:30 Verdict:brok judge:consent version:v3,4 channel:ph'
    assert parse_filter(typed, "production", "billing") == CallFilter(
        "production", "billing", "phone", "Ana Ruiz 10:30", None, "broken", "consent", "3,4"
    )


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("verdict:borken", "Did you mean broken?"),
        ("channel:sms", "takes phone, web or whatsapp"),
        ("group:grp_1", "group: is not a filter."),
        ("verdict:passed judge:consent", "finds the calls that a judge broke"),
        ("agent:billing,front-desk", "one agent"),
    ],
)
def test_a_mistyped_filter_of_calls_is_named(typed, said):
    with pytest.raises(BadFilter, match=said):
        parse_filter(typed, "production", None)
