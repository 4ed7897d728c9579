# The replay profile with LLaVA-1.5-7B in 4 bits as the planner. It needs a CUDA GPU.
format: 1
extends: replay
perception:
  runtime: torch
planner:
  model: llava-hf/llava-1.5-7b-hf
  adapter: ""
  examples: 3
  device: cuda
  load_in_4bit: true
gate:
  calibration: ""               # the shipped one is SmolVLM's; see `wary calibrate decision`
