"""Writes bags as rosbag2 does, after its source: its tables, file names and metadata."""

import sqlite3
from contextlib import closing

import numpy as np
import yaml
from mcap.writer import CompressionType, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from wary.support.images import encode_image

STORE = get_typestore(Stores.ROS2_JAZZY)
for name, fields in {
    "ffmpeg_image_transport_msgs/msg/FFMPEGPacket": "std_msgs/Header header, int32 width, "
    "int32 height, string encoding, uint64 pts, uint8 flags, bool is_bigendian, uint8[] data",
    "foxglove_msgs/msg/CompressedVideo": "builtin_interfaces/Time timestamp, string frame_id, "
    "uint8[] data, string format",
}.items():
    STORE.register(get_types_from_msg(fields.replace(", ", "\n"), name))
START_S = 1_700_000_000


def message(kind, *fields):
    return STORE.types[kind.replace("/", "/msg/")](*fields)


def stamp(time_s):
    return message("builtin_interfaces/Time", *divmod(START_S * 10**9 + round(time_s * 1e9), 10**9))


def header(time_s, frame=""):
    return message("std_msgs/Header", stamp(time_s), frame)


def image(time_s, frame, kind="png"):
    content = np.frombuffer(encode_image(frame, kind), np.uint8)
    return message("sensor_msgs/CompressedImage", header(time_s), kind, content)


def _rows(messages, pack):
    """Each message comes with its topic and its time."""
    for topic, time_s, own in messages:
        data = bytes(STORE.serialize_cdr(own, own.__msgtype__))
        yield topic, own.__msgtype__, START_S * 10**9 + round(time_s * 1e9), pack(data)


def write_mcap(path, messages, pack=bytes, **options):
    with path.open("wb") as file:
        writer = Writer(file, **{"chunk_size": 1, "compression": CompressionType.NONE} | options)
        writer.start("ros2")
        writer.register_channel("/other", "cdr", writer.register_schema("x/msg/Y", "unknown", b""))
        channels = {}
        for topic, kind, time_ns, data in _rows(messages, pack):
            if topic not in channels:
                text = STORE.generate_msgdef(kind, ros_version=2)[0].encode()
                schema = writer.register_schema(kind, "ros2msg", text)
                channels[topic] = writer.register_channel(topic, "cdr", schema)
            writer.add_message(channels[topic], time_ns, data, time_ns)
        writer.finish()


def open_database(path, journal="MEMORY"):
    """Humble's, which holds no definitions."""
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript(f"""
        PRAGMA journal_mode={journal}; PRAGMA synchronous=OFF;
        CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT,
            serialization_format TEXT, offered_qos_profiles TEXT);
        CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER,
            data BLOB);
        CREATE INDEX timestamp_idx ON messages (timestamp ASC);""")
    return database


def insert(database, messages, pack=bytes):
    for topic, kind, time_ns, data in _rows(messages, pack):
        if not (
            known := database.execute("SELECT id FROM topics WHERE name=?", [topic]).fetchone()
        ):
            added = database.execute("INSERT INTO topics VALUES (NULL,?,?,'cdr','')", [topic, kind])
            known = [added.lastrowid]
        database.execute("INSERT INTO messages VALUES (NULL,?,?,?)", [known[0], time_ns, data])


def write_bag(folder, parts, storage="mcap", pack=bytes):
    """`parts` holds the messages of each file. Gives the files."""
    folder.mkdir()
    files = [folder / f"{folder.name}_{at}.{storage}" for at in range(len(parts))]
    for file, messages in zip(files, parts, strict=True):
        if storage == "mcap":
            write_mcap(file, messages, pack)
        else:
            with closing(open_database(file)) as database:
                insert(database, messages, pack)
    told = {"relative_file_paths": [f.name for f in files], "message_count": sum(map(len, parts))}
    (folder / "metadata.yaml").write_text(yaml.safe_dump({"rosbag2_bagfile_information": told}))
    return files
