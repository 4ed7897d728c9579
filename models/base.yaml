# The revisions of the base models that wary downloads from Hugging Face.
# Any other name is taken from its main branch.
format: 1
revisions:
  facebook/bart-base: aadd2ab0ae0c8268c7c9693540e9904811f36177
  facebook/detr-resnet-50: 1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b
  facebook/dinov2-small: ed25f3a31f01632728cabb09d1542f84ab7b0056
  FacebookAI/roberta-base: e2da8e2f811d1448a5b465c236feacd80ffbac7b
  google/siglip-base-patch16-224: 7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed
  HuggingFaceTB/SmolVLM-256M-Instruct: d039ab0d4b9311b617e8ffec1d06c8464364aeb3
