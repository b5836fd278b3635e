"""Which devices have been heard from lately. It is only ever a hint for the console."""

from collections.abc import Iterable

from django.core.cache import cache

# A quiet screen speaks up every 15 seconds, or every minute from a background tab.
LASTS_SECONDS = 75


def heard(device_id: int) -> None:
    cache.set(f"heard:{device_id}", True, LASTS_SECONDS)


def lost(device_id: int) -> None:
    cache.delete(f"heard:{device_id}")


def connected(device_ids: Iterable[int]) -> set[int]:
    keys = {f"heard:{device_id}": device_id for device_id in device_ids}
    return {keys[key] for key in cache.get_many(list(keys))}
