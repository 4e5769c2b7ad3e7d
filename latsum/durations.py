"""Times, as a person waiting would say them."""

# A shorter wait needs no forecast.
_WORTH_TELLING = 20


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def time_left(elapsed: float, done: int, remaining: int) -> str:
    """Such as `, about 4 min left`, at the pace of what was done in that time, or nothing."""
    seconds = elapsed / done * remaining if done else 0
    return f", about {duration(seconds)} left" if seconds >= _WORTH_TELLING else ""
