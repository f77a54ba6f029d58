#!/usr/bin/env bash
# demo.sh BASE [NAME:=VALUE...]: plays one game of each kind between separate nodes, and draws them.
# Each setting goes to simulator_node, and to any other node that must agree with it.
# With $open_day set, it starts a fleet and the live page instead, and waits.
set -euo pipefail
worlds=$(dirname "${BASH_SOURCE[0]}")/../../worlds
settings=(-p "base:=$1")
judging=(-p use_sim_time:=true -p true_pose:=true)
fleet=fleet:=$worlds/../config/fleet.yaml
smooth=smooth:=true
page=()
program=()
# A camera needs no careful placing, so the demo shows that. A later setting overrules this.
[[ " $* " != *" localization:=camera "* ]] ||
  settings+=(-p placement_error:=0.1 -p placement_yaw_error:=0.35)
for setting in "${@:2}"; do
  case $setting in
    address:=* | port:=* | host_name:=*) page+=(-p "$setting") ;;
    fleet:=*) fleet=$setting ;;
    smooth:=*) smooth=$setting ;;
    program:=*)
      # A value is read as YAML, where single quotes keep any text as it is.
      command=${setting#program:=}
      program=(-p "program:='${command//\'/\'\'}'")
      ;;
    *) settings+=(-p "$setting") ;;
  esac
  case $setting in
    robot_model:=* | robot_radius:=*) judging+=(-p "$setting") ;;
  esac
done

# The kernel ends each node if this shell is killed.
start() {
  setpriv --pdeathsig TERM -- "$1" --ros-args --log-level warn -p localhost_only:=true "${@:2}" &
}

is_running() { kill -0 "$1" 2>/dev/null; }

end_nodes() {
  local running
  mapfile -t running < <(jobs -pr)
  ((${#running[@]} == 0)) || kill "${running[@]}" 2>/dev/null || true
  wait
}

# play PUZZLE [OPTION...]: the options are watch_node's.
play() {
  start agent_node -p use_sim_time:=true -p "$smooth" "${program[@]}"
  local agent=$!
  start simulator_node -p "$1" -p "$smooth" "${settings[@]}"
  local simulator=$!
  start watch_node -p exit_after:=1 -p pace:=0.1 "${@:2}"
  local watcher=$!
  start referee_node -p "$1" -p observers:=1 -p exit_when_done:=true "${judging[@]}"
  local referee=$!

  while is_running "$referee"; do
    # The referee would wait for ever for a node that has failed.
    is_running "$agent" || exit 1
    is_running "$simulator" || exit 1
    is_running "$watcher" || wait "$watcher"
    sleep 0.1
  done
  local code=0
  wait "$referee" || code=$?
  if ((code != 0)); then
    end_nodes
    echo "That game was not won." >&2
    exit "$code"
  fi
  wait "$watcher"
  end_nodes
}

# Until Ctrl-C, or until a node fails. No game needs the page, so that is started again.
rehearse() {
  start agent_node -p use_sim_time:=true -p "$smooth" "${program[@]}"
  start simulator_node -p "$fleet" -p "$smooth" "${settings[@]}"
  start referee_node -p "$fleet" "${judging[@]}"
  local page_id ended code
  WOMPER_PAGE_TOKEN=$(python3 -c 'import secrets; print(secrets.token_hex(16))')
  export WOMPER_PAGE_TOKEN
  while :; do
    start page_node -p "$fleet" "${page[@]}"
    page_id=$! code=0
    wait -n -p ended || code=$?
    # Exit code 2 is an error, such as a port that is taken, which a restart would not mend.
    [[ $ended == "$page_id" && $code != 2 ]] || exit "$code"
    sleep 2
  done
}

# The nodes keep their stops, pauses and logs here, apart from those of any real robot.
ROS_HOME=$(mktemp -d -t womper-XXXXXX)
export ROS_HOME
trap 'end_nodes; rm -rf "$ROS_HOME"' EXIT
[[ -z ${open_day:-} ]] || rehearse
if ((${#program[@]} > 0)); then
  play "world:=$worlds/first_gold.txt" -p "world:=$worlds/first_gold.txt"
  echo "Your agent won."
  exit
fi
play "world:=$worlds/arena.txt" -p "world:=$worlds/arena.txt"
play "board:=$worlds/warm_up.txt"
echo "Both games were won."
