format: 1
domain: yard.yaml
perception: {head: "", calibration: ""}
clarifier: {model: ""}
planner: {adapter: "", examples: 2, max_new_tokens: 40}
gate: {calibration: ""}
