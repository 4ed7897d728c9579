# The replay profile, with the planner's model on an OpenAI-compatible server: docs/models.md
format: 1
extends: replay
planner:
  model: llava-hf/llava-1.5-7b-hf
  adapter: ""
  examples: 3
  server:
    url: http://127.0.0.1:8000/v1
gate:
  calibration: ""               # the shipped one is SmolVLM's
