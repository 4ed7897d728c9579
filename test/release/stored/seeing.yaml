format: 1
extends: first.yaml
perception: {head: head.safetensors, calibration: perception.json}
