"""Files, schemas, images, the model hub and the runtimes. Nothing here knows about robots."""
