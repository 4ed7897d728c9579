"""What the quick pass finds may stop the robot, and never lets it go."""

from dataclasses import replace

from standins.robot import Robot, Thing

PERSON = Thing("pedestrian", 4, 0, box=(0.45, 0.3, 0.55, 0.7))


def light(colour):
    return Thing(f"{colour}_light", 9, -2, box=(0.6, 0.3, 0.62, 0.4))


def show_quickly(robot, *things, age_s=0.0):
    careful, robot.things = robot.things, lambda _: things
    scene, robot.things = robot.scene(), careful
    objects = tuple(replace(own, sure=own.facts * ("light" in own.label)) for own in scene.objects)
    quick = replace(scene, facts={}, objects=objects, stamp_s=robot.time_s - age_s)
    robot.executor.world.see_quickly(quick, robot.time_s)


def driving(things=(), plan="Go straight."):
    robot = Robot(lambda _: things)
    robot.scene_delay_s = 0.5
    assert not robot.start(plan, distance_m=20).run(2).stands
    return robot


def test_a_person_stops_the_robot_at_once_and_older_scenes_without_them_change_nothing():
    robot = driving()
    show_quickly(robot, PERSON)
    assert robot.run(0.05).stands
    (person,) = robot.run(0.4).executor.world.things
    assert (robot.stands, person.misses) == (True, 0)


def test_a_stale_one_is_left_aside():
    robot = driving()
    show_quickly(robot, PERSON, age_s=5)
    assert not robot.run(0.05).stands


def test_one_that_is_empty_clears_nobody_and_does_not_count_as_a_fresh_scene():
    robot = Robot(lambda _: [PERSON]).start("Wait for the pedestrian. Go straight.").run(1)
    robot.sends_scenes = False
    for _ in range(20):
        show_quickly(robot.run(0.15))
    assert [own.misses for own in robot.executor.world.things] == [0]
    assert "scene is over" in robot.progress.status


def test_a_light_that_changes_is_not_changed_back_by_a_scene_from_before():
    robot = driving([light("green")])
    show_quickly(robot.run(0.1), light("yellow"))
    robot.things = lambda _: [light("yellow")]
    shown = {robot.run(0.05) and next(iter(robot.executor.world.things)).showed for _ in range(20)}
    assert shown == {frozenset(["yellow_light"])}


def test_it_starts_no_light_of_its_own():
    robot = driving()
    show_quickly(robot, light("red"))
    assert [*robot.executor.world.things] == []
