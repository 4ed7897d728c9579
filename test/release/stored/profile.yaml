format: 1
extends: seeing.yaml
clarifier: {model: clarifier.safetensors}
planner: {adapter: adapter.safetensors, examples: 0}
gate: {calibration: decision.json, certificate: certificate.json}
