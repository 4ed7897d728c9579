"""The operator's side of a running stack: starting it, commanding it, and the demo."""
