"""What happened in a frame."""

import dataclasses
import functools
from collections.abc import Mapping
from typing import Any

from ._native import Handle, c, decode

# The constants of sinew_item_kind.
_BOOL, _NUMBER, _TEXT, _LIST, _OBJECT = range(1, 6)


@dataclasses.dataclass(slots=True, kw_only=True)
class Event:
    """Fields that do not apply to its type are None, 0 or False."""

    character: int
    """Its index in the crowd."""
    type: str
    """Such as "state_entered", "notify", "begin", "end" or "montage_end"."""
    name: str
    """The notify, montage or state; for a transition, its target."""
    machine: str | None
    from_state: str | None
    """A transition's source."""
    section: str | None
    source: str | None
    """The clip or montage that has the notify."""
    payload: Any
    """As json.loads would give it."""
    weight: float
    time: float
    duration: float
    """With `time`, as the notify was declared."""
    reason: str | None
    """Why a window or montage ended, such as "passed" or "stopped"."""
    interrupted: bool
    key: int
    """Tells it from the character's other events, and is the same if its frame is run again."""


@functools.cache
def _type_name(kind: int) -> str:
    return decode(c.sinew_event_type_name(kind))


@functools.cache
def _reason_name(reason: int) -> str | None:
    return decode(c.sinew_reason_name(reason)) if reason else None


def _read_item(item: int) -> Any:
    kind = c.sinew_item_get_kind(item)
    if kind in (_LIST, _OBJECT):
        members, member = [], c.sinew_item_first(item)
        while member:
            members.append((decode(c.sinew_item_key(member)), _read_item(member)))
            member = c.sinew_item_next(member)
        return dict(members) if kind == _OBJECT else [value for _, value in members]
    if kind == _TEXT:
        return decode(c.sinew_item_text(item))
    number = c.sinew_item_number(item)
    if kind == _NUMBER:
        return int(number) if number.is_integer() else number
    return bool(number) if kind == _BOOL else None


def poll(world: Handle, buffer: Any, indices: Mapping[int, int] | None) -> list[Event]:
    """Takes all that wait. `indices` has each seat's place in the crowd; None drops them."""
    events: list[Event] = []
    while count := c.py_poll(world, buffer, len(buffer)):
        if indices is None:
            continue
        events += [
            Event(
                character=indices[event.character.index],
                type=_type_name(event.type),
                name=decode(event.name),
                machine=decode(event.machine) or None,
                from_state=decode(getattr(event, "from")) or None,
                section=decode(event.section) or None,
                source=decode(event.source) or None,
                payload=_read_item(event.payload) if event.payload else None,
                weight=event.weight,
                time=event.time,
                duration=event.duration,
                reason=_reason_name(event.reason),
                interrupted=event.interrupted,
                key=event.key,
            )
            for event in buffer[:count]
        ]
    return events
