#!/usr/bin/env bash
# Sources ROS and each workspace in WARY_WORKSPACES that is there, then runs the command.
set -eo pipefail
IFS=: read -ra workspaces <<<"${WARY_WORKSPACES:-/opt/ros/$ROS_DISTRO:/opt/wary/install}"
for workspace in "${workspaces[@]}"; do
    if [[ -f $workspace/local_setup.bash ]]; then
        # shellcheck source=/dev/null
        source "$workspace/local_setup.bash"
    fi
done
exec "$@"
