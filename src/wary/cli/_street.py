"""wary demo and wary collect: the commands that use the embedded street."""

import argparse
from pathlib import Path

from wary.cli import _options as options
from wary.errors import BadInputError
from wary.support.optional import require_ros
from wary.support.signals import end_as_on_ctrl_c


def add_to(commands: options.Commands) -> None:
    demo = options.subcommand(commands, "demo", "drive a short tour in the simulator", _demo)
    options.add_value(
        demo, "--out", Path("wary-out", "demo"), "where the animation, the records and the log go"
    )
    demo.add_argument("--scenario", help="a shipped scenario's name, or a YAML file")
    demo.add_argument("--interactive", action="store_true", help="drive it yourself, in a browser")
    options.add_profile(demo, default="sim")

    collect = options.subcommand(
        commands, "collect", "write labelled frames from the simulator, or from CARLA", _collect
    )
    collect.add_argument("out", type=Path, metavar="DIR", help="the COCO folder to make")
    options.add_value(collect, "--scenes", 200)
    options.add_value(collect, "--seed", 0, "each seed has streets of its own")
    collect.add_argument(
        "--looks", action="store_true", help="add the other views that looking again needs"
    )
    collect.add_argument(
        "--proving-ground", action="store_true", help="use its streets, and not the plain ones"
    )
    options.add_profile(collect, default="sim")


def _demo(arguments: argparse.Namespace) -> int:
    from wary.nodes.preflight import check_before_start, with_scenarios_robot
    from wary.profile import load_profile

    overrides = with_scenarios_robot(arguments.profile, options.overrides_of(arguments))
    check_before_start(profile := load_profile(arguments.profile, overrides))
    require_ros()
    from wary.nodes.operating.demo import hand_over, run_demo

    end_as_on_ctrl_c()
    if arguments.interactive:
        hand_over(arguments.profile, overrides, profile.sim.scenario, arguments.out)
        return options.DONE
    kept_rules = run_demo(arguments.profile, overrides, profile.sim.scenario, arguments.out)
    return options.DONE if kept_rules else options.FAILED


def _collect(arguments: argparse.Namespace) -> int:
    from wary.sim.collect import collect

    profile = options.profile_of(arguments)
    wanted = arguments.out, arguments.scenes, arguments.seed, profile, arguments.looks
    if profile.base.dialect == "carla":
        if arguments.proving_ground:
            raise BadInputError("--proving-ground is for wary's own simulator, and not for CARLA")
        require_ros()
        from wary.nodes.carla.collect import collect_in_carla

        collect_in_carla(*wanted)
    else:
        collect(*wanted, is_plain=not arguments.proving_ground)
    print(f"Wrote {arguments.scenes} scenes to {arguments.out}.")
    return options.DONE
