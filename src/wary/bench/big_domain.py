"""The default domain with made-up facts and rules added, to see how the gate scales."""

import random
import tempfile
from pathlib import Path

import yaml

from wary.domain import Domain, load_domain
from wary.support.files import read_yaml
from wary.support.resources import find_config


def big_domain(facts: int, rules: int) -> Domain:
    content, rng = read_yaml(find_config("domain", "driving")), random.Random(0)
    pattern = list(content["facts"].values())[-1]
    for number in range(facts - len(content["facts"])):
        words = {"says": f"a thing{number}", "nouns": [f"thing{number}"]}
        words["step"] = f"Wait for the thing{number}."
        content["facts"][f"thing{number}"] = pattern | words
    for number in range(rules - len(content["rules"])):
        one, other, third = rng.sample(list(content["facts"]), 3)
        ltl = f"G(({one} & !{other}) -> (!moving W !{third}))"
        content["rules"][f"extra_{number}"] = {"ltl": ltl, "says": "It is made up."}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "big.yaml")).write_text(yaml.safe_dump(content, sort_keys=False))
        return load_domain(path)
