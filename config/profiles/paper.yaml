# The set-up of Bhatt, Yang et al., for a CUDA GPU. docs/refining.md has the commands that make the
# head and the two calibrations, and lists where even this departs from the paper.
format: 1
extends: replay
perception:
  encoder: openai/clip-vit-large-patch14-336
  runtime: torch
  head: ""
  calibration: ""
  score: paper
  threshold: 0.7
planner:
  model: llava-hf/llava-1.5-7b-hf
  adapter: ""
  device: cuda
  load_in_4bit: true
  decoding: free
  facts_in_prompt: false
  examples: 3
gate:
  kind: paper
  encoding: paper
  threshold: 0.7
  calibration: ""
