"""Rooms, in which a class follows its host and votes. Nothing here knows Streamlit.

`room.py` is the state machine, and `registry.py` holds the server's open rooms.
"""

from looplab.lessons.server.rooms.codes import replica
from looplab.lessons.server.rooms.place import Place, Seat
from looplab.lessons.server.rooms.poll import Poll
from looplab.lessons.server.rooms.registry import ROOMS, NoRoomError, Rooms
from looplab.lessons.server.rooms.room import Room, Standing

__all__ = ["ROOMS", "NoRoomError", "Place", "Poll", "Room", "Rooms", "Seat", "Standing", "replica"]
