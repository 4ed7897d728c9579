"""wary train, wary calibrate and wary rebuild."""

import argparse
from pathlib import Path

from wary.cli import _options as options
from wary.errors import BadInputError
from wary.support import sizes
from wary.support.resources import shipped


def add_to(commands: options.Commands) -> None:
    train = options.subcommand(commands, "train", "train a part on labelled frames")
    parts = train.add_subparsers(metavar="PART", required=True)
    head = _add_part(parts, "perception", "train the head", _train_perception, "head.safetensors")
    head.add_argument(
        "--reader",
        type=Path,
        nargs="?",
        const=shipped("models", "perception", "general_head.safetensors"),
        metavar="HEAD",
        help="take over its signal reader; with no HEAD, the shipped one",
    )

    summary = "measure what another detector needs to run in 8 bits"
    _add_part(parts, "ranges", summary, _train_ranges, "detector_int8.json")

    summary = "train what finds things close ahead of a camera"
    _add_simulated(
        parts, "watcher", summary, _train_watcher, sizes.WATCHER_STREETS, "watcher.safetensors"
    )
    summary = "train what finds a covered or turned camera, and strange ground"
    _add_simulated(
        parts, "lookout", summary, _train_lookout, sizes.LOOKOUT_STREETS, "lookout.safetensors"
    )
    summary = "give the profile's head a reader of lights and signs"
    signals = _add_simulated(
        parts, "signals", summary, _train_signals, sizes.READER_STREETS, "head.safetensors"
    )
    options.add_value(signals, "--steps", sizes.READER_STEPS, "of 96 crops each")

    clarifier = options.subcommand(
        parts, "clarifier", "train a model of when to ask", _train_clarifier
    )
    clarifier.add_argument(
        "folder",
        type=Path,
        nargs="?",
        help="MM-IGLU's; with none, commands are made up for the domain",
    )
    clarifier.add_argument(
        "--kind", choices=["linear", "encoder", "text", "multimodal"], default="linear"
    )
    clarifier.add_argument(
        "--base", help="default: RoBERTa-base, BART-base, or the profile's planner"
    )
    clarifier.add_argument("--strategy", choices=["two_step", "monolithic"])
    clarifier.add_argument(
        "--multitask", action="store_true", help="train on both strategies' tasks"
    )
    clarifier.add_argument(
        "--with-facts", action="store_true", help="checked facts for a description"
    )
    for name in ("--epochs", "--rank", "--learning-rate"):
        clarifier.add_argument(name, metavar="N")
    clarifier.add_argument("--layers", metavar="N", help="train only the top ones")
    clarifier.add_argument(
        "--clear-share", metavar="N", help="of the clear commands, to learn from"
    )
    options.add_value(clarifier, "--out", Path("wary-out", "clarifier.safetensors"))
    options.add_profile(clarifier)

    summary = "train what offers readings of words that the parser cannot read"
    reader = options.subcommand(parts, "reader", summary, _train_reader)
    reader.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="JSON lines; see docs/asking.md"
    )
    options.add_value(reader, "--steps", sizes.COMMAND_READER_STEPS, "of training")
    options.add_value(reader, "--batch", sizes.COMMAND_READER_BATCH, "commands in each step")
    options.add_value(reader, "--out", Path("wary-out", "reader.safetensors"))
    options.add_profile(reader)

    calibrate = options.subcommand(commands, "calibrate", "calibrate a score on labelled frames")
    parts = calibrate.add_subparsers(metavar="PART", required=True)
    perception = _add_part(
        parts, "perception", "calibrate the facts", _calibrate_perception, "perception.json"
    )
    perception.add_argument("--head", help="the head to calibrate (default: the profile's)")
    options.add_value(perception, "--alpha", 0.05, "how often a true fact may be called absent")
    perception.add_argument(
        "--spare-tests", action="store_true", help="leave 4 groups in 15 to certify or to test on"
    )
    decision = _add_part(
        parts,
        "decision",
        "calibrate and certify the gate; the default PART",
        _calibrate_decision,
        "calibration",
    )
    options.add_value(decision, "--plans", 100, "for the FMDP score")
    options.add_value(decision, "--alpha", 0.05, "the share of executed plans that may be unsafe")
    options.add_value(decision, "--delta", 0.1, "the chance that the certificate is wrong")

    rebuild = options.subcommand(
        commands, "rebuild", "make every shipped weight and calibration again", _rebuild
    )
    rebuild.add_argument(
        "data",
        type=Path,
        help="the folder that holds carla, signs, udacity, streets, mm_iglu, scout and wordings",
    )
    rebuild.add_argument(
        "--only",
        metavar="STAGE",
        help="make just this one, and leave it in the cache for a whole run",
    )
    rebuild.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where models/ and calibration/ go (default: in place)",
    )


def _add_part(
    parts: options.Commands, name: str, summary: str, run: object, file: str, folders: str = "+"
) -> argparse.ArgumentParser:
    parser = options.subcommand(parts, name, summary, run)
    parser.add_argument(
        "folders", nargs=folders, type=Path, metavar="FOLDER", help="in COCO's format"
    )
    options.add_value(parser, "--out", Path("wary-out", file))
    options.add_profile(parser)
    return parser


def _add_simulated(
    parts: options.Commands, name: str, summary: str, run: object, streets: int, file: str
) -> argparse.ArgumentParser:
    """A part that learns from the simulator, and so may do without folders."""
    parser = _add_part(parts, name, summary, run, file, folders="*")
    options.add_value(parser, "--streets", streets, "of the simulator, with several views each")
    return parser


def _train_ranges(arguments: argparse.Namespace) -> int:
    from wary.domain import load_domain
    from wary.training.coco import read_coco
    from wary.training.ranges import write_int8_ranges

    profile = options.profile_of(arguments)
    frames = read_coco(arguments.folders, load_domain(profile.domain), uses_labels=False)
    write_int8_ranges(profile.perception.detector, frames, arguments.out)
    print(f"Wrote {arguments.out}. Name it as perception.int8_ranges, then train and calibrate.")
    return options.DONE


def _train_lookout(arguments: argparse.Namespace) -> int:
    from wary.training.lookout import train_lookout

    train_lookout(
        arguments.folders, arguments.streets, options.profile_of(arguments), arguments.out
    )
    print(f"Wrote {arguments.out}. Name it in the profile, as perception.lookout.")
    return options.DONE


def _train_watcher(arguments: argparse.Namespace) -> int:
    from wary.training.watcher import train_watcher

    profile = options.profile_of(arguments)
    counts = train_watcher(arguments.folders, arguments.streets, profile, arguments.out)
    for (true, said), count in sorted(counts.items()):
        print(f"held out, {true.value}: {count} taken for {said.value}")
    print(f"Wrote {arguments.out}. Name it in the profile, as perception.watcher.")
    return options.DONE


def _train_signals(arguments: argparse.Namespace) -> int:
    from wary.training.signals import train_signals

    counts = arguments.streets, arguments.steps
    train_signals(arguments.folders, *counts, options.profile_of(arguments), arguments.out)
    print(f"Wrote {arguments.out}. Next: wary calibrate perception FOLDER --head {arguments.out}")
    return options.DONE


def _train_perception(arguments: argparse.Namespace) -> int:
    from wary.training import train_perception

    train_perception(
        arguments.folders, options.profile_of(arguments), arguments.out, arguments.reader
    )
    print(f"Wrote {arguments.out}. Next: wary calibrate perception FOLDER --head {arguments.out}")
    return options.DONE


def _train_reader(arguments: argparse.Namespace) -> int:
    from wary.training.reader import train_reader

    least = train_reader(
        arguments.files,
        arguments.steps,
        arguments.batch,
        options.profile_of(arguments),
        arguments.out,
    )
    print(f"It offers a reading whose chance is at least {least:g}.")
    print(f"Wrote {arguments.out}. Name it as clarifier.reader in your profile.")
    return options.DONE


def _train_clarifier(arguments: argparse.Namespace) -> int:
    from wary.blocks.training import train_encoder, train_generator, train_linear_clarifier
    from wary.support.schema import validate

    profile, key = options.profile_of(arguments), "blocks_model"
    tuned, generative = (
        ("base", "epochs", "rank", "learning_rate"),
        ("strategy", "multitask", "with_facts", "clear_share"),
    )
    given = {name: value for name in (*tuned, *generative) if (value := getattr(arguments, name))}
    for name in given:
        if arguments.kind == "linear" or (arguments.kind == "encoder" and name in generative):
            kinds = "text, multimodal or encoder" if name in tuned else "text or multimodal"
            raise BadInputError(f"--{name.replace('_', '-')} is for --kind {kinds}")
    if arguments.layers and arguments.kind not in ("encoder", "multimodal"):
        raise BadInputError("--layers is for --kind encoder or multimodal")
    given["layers"] = arguments.layers or 0
    if arguments.folder is None:
        return _train_domain_clarifier(arguments)
    if arguments.kind == "linear":
        macro_f1 = train_linear_clarifier(arguments.folder, arguments.out)
    elif arguments.kind == "encoder":
        from wary.blocks.encoder import EncoderRecipe

        tuning, key = validate(EncoderRecipe, given, "the options"), "blocks_encoder"
        tried = train_encoder(arguments.folder, tuning, profile, arguments.out)
        for share, own in sorted(tried.items()):
            print(f"With a share of {share:g} beside the linear model: {own:.3f}")
        macro_f1 = next(iter(tried.values()))
    else:
        from wary.blocks.generator import Recipe

        base = "facebook/bart-base" if arguments.kind == "text" else profile.planner.model
        given = {"kind": arguments.kind, "base": base} | given
        recipe, key = validate(Recipe, given, "the options"), "generator"
        macro_f1 = train_generator(arguments.folder, recipe, profile, arguments.out)
    print(f"Its macro-F1 on training commands that it was not trained on is {macro_f1:.3f}.")
    print(f"Wrote {arguments.out}. Name it as clarifier.{key} in your profile.")
    return options.DONE


def _train_domain_clarifier(arguments: argparse.Namespace) -> int:
    from wary.domain import load_domain
    from wary.training.commands import train_domain_clarifier

    if arguments.kind != "linear":
        raise BadInputError(f"--kind {arguments.kind} needs MM-IGLU's folder")
    domain = load_domain(options.profile_of(arguments).domain)
    right = train_domain_clarifier(domain, arguments.out)
    print(f"It is right about {right:.1%} of made-up commands that it was not trained on.")
    print(f"Wrote {arguments.out}. Name it as clarifier.model in your profile.")
    return options.DONE


def _calibrate_perception(arguments: argparse.Namespace) -> int:
    from wary.training import calibrate_perception

    profile = options.profile_of(arguments)
    levels = arguments.alpha, arguments.spare_tests
    print(calibrate_perception(arguments.folders, profile, arguments.out, *levels))
    print(f"Wrote {arguments.out}. Name it as perception.calibration in your profile.")
    return options.DONE


def _calibrate_decision(arguments: argparse.Namespace) -> int:
    from wary.training import calibrate_decision

    profile, levels = options.profile_of(arguments), (arguments.alpha, arguments.delta)
    made = calibrate_decision(arguments.folders, profile, arguments.out, arguments.plans, *levels)
    print(made.advice)
    print(f"Wrote {', '.join(map(str, made.written))}.")
    keys = {"decision.json": "gate.calibration", "certificate.json": "gate.certificate"}
    if to_set := [keys[path.name] for path in made.written if path.name in keys]:
        print(f"In your profile, set {' and '.join(to_set)}.")
    return options.DONE if made.certified or profile.gate.kind == "paper" else options.FAILED


def _rebuild(arguments: argparse.Namespace) -> int:
    from wary.bench.rebuild import rebuild
    from wary.support.resources import shipped

    for path in rebuild(arguments.data, arguments.out or shipped(), arguments.only):
        print(f"Wrote {path}.", flush=True)
    return options.DONE
