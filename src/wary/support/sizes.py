"""How much the shipped parts learned from. Reading it loads no library."""

READER_STREETS, READER_STEPS = 500, 9000
WATCHER_STREETS = 200
LOOKOUT_STREETS = 60
COMMAND_READER_STEPS, COMMAND_READER_BATCH = 480, 16
