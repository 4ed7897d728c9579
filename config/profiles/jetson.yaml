# A Jackal with a Jetson Orin, and LLaVA-1.5-7B in 4 bits: docs/jetson.md
format: 1
extends: jackal
perception:
  runtime: torch
  device: cuda
planner:
  model: llava-hf/llava-1.5-7b-hf
  adapter: ""
  examples: 3
  device: cuda
  load_in_4bit: true
gate:
  calibration: ""               # the shipped one is SmolVLM's; see `wary calibrate`
