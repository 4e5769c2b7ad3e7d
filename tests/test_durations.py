from latsum.durations import time_left


def test_the_time_left_follows_the_pace_so_far():
    assert time_left(elapsed=30, done=10, remaining=20) == ", about 60 s left"
    assert time_left(elapsed=60, done=1, remaining=14) == ", about 14 min left"
    assert time_left(elapsed=1800, done=2, remaining=10) == ", about 2.5 h left"


def test_nothing_is_said_of_a_short_wait_or_an_unknown_pace():
    assert (
        time_left(elapsed=1, done=1, remaining=5)
        == time_left(elapsed=99, done=0, remaining=5)
        == ""
    )
