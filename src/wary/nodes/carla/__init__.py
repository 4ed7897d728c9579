"""Stages episodes and collects frames through carla-ros-bridge."""
