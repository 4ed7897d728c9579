# The pipeline of Bhatt, Yang et al. with SmolVLM: picture and command alone, no shield, and the
# FMDP gate. No rule is checked before a plan runs, so it is for study and not for a robot.
format: 1
extends: replay
planner:
  adapter: models/paper_small/adapter.safetensors
  decoding: free
  facts_in_prompt: false
  always_plans: true
gate:
  kind: paper
  calibration: calibration/paper_small_decision.json
