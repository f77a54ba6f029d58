# shellcheck shell=bash
# Builds this checkout with colcon, in a workspace under .deps, and puts it on the paths.

# shellcheck source=scripts/lib/wheels.sh
source "$(dirname "${BASH_SOURCE[0]}")/wheels.sh"
# shellcheck source=scripts/lib/gazebo.sh
source "$(dirname "${BASH_SOURCE[0]}")/gazebo.sh"

use_ros() {
  if [[ -n ${ROS_DISTRO:-} && -n ${AMENT_PREFIX_PATH:-} && :$AMENT_PREFIX_PATH: != *":$wheels:"* ]]
  then
    workspace=$deps/workspace-$ROS_DISTRO cpp_messages=ON
  else
    use_wheels
    # The wheels have no rclcpp, so no C++ node can be built on them.
    workspace=$deps/workspace cpp_messages=OFF
  fi
}

# As in cmake/install_nodes.cmake.in: the name under which r2r builds for this distribution.
cargo() {
  local distro=${ROS_DISTRO:-}
  distro=${distro/kilted/jazzy}
  ROS_DISTRO=${distro/rolling/lyrical} command cargo "$@"
}

have_libclang() {
  [[ -n ${LIBCLANG_PATH:-} ]] || compgen -G '/usr/lib/llvm-*/lib/libclang.so' >/dev/null ||
    compgen -G '/usr/lib*/libclang.so' >/dev/null
}

need_build_tools() {
  type -P cargo >/dev/null || die "Rust is missing: install it from https://rustup.rs"
  need_commands cmake:cmake make:make g++:g++ colcon:python3-colcon-common-extensions
  have_libclang || install_packages libclang-dev
}

build_workspace() {
  need_build_tools
  # CMake's cache holds absolute paths, so a moved checkout starts afresh.
  when_changed "$workspace.place" "$root $downloads" rm -rf "$workspace"
  say "building the messages, then the nodes"
  logged "$workspace.log" '^ *(Starting|Finished|Downloaded [0-9]|Compiling [a-z])|^\[[0-9]+/|Built target' \
    run_colcon
}

# Cargo draws its progress bar before each line that it prints. Only the bar's count is kept.
run_colcon() {
  CARGO_TERM_PROGRESS_WHEN=always CARGO_TERM_PROGRESS_WIDTH=80 \
    colcon --log-base /dev/null build --paths "$root" --merge-install \
    --build-base "$workspace/build" --install-base "$workspace/install" \
    --event-handlers console_direct+ --cmake-args -DBUILD_TESTING=OFF \
    -DWOMPER_GAZEBO="$with_gazebo" -DWOMPER_PROFILE="$profile" \
    -DWOMPER_CPP_MESSAGES="$cpp_messages" 2>&1 |
    sed --unbuffered -E 's#.*\] +([0-9]+/[0-9]+).*(Compiling .*)#[\1] \2#; s#.*\r(\x1b\[K)?(.)#\2#'
}

sources_checksum() {
  cd "$root" || return
  find CMakeLists.txt package.xml Cargo.* build.rs action cmake config launch msg src srv worlds \
    -name __pycache__ -prune -o -name .mypy_cache -prune -o -type f -print0 |
    LC_ALL=C sort -z | xargs -0 cksum | cksum
}

# WOMPER_GAZEBO=1 or 0 says whether to build with Gazebo, and holds until it is said otherwise.
choose_gazebo() {
  local choice=$workspace.gazebo
  case ${WOMPER_GAZEBO:-} in
    1)
      use_gazebo
      mkdir -p "$deps"
      touch "$choice"
      ;;
    0) rm -f "$choice" ;;
    "") [[ ! -e $choice ]] || use_gazebo ;;
    *) die "WOMPER_GAZEBO is $WOMPER_GAZEBO, but must be 1 or 0" ;;
  esac
  with_gazebo=OFF
  [[ ! -e $choice ]] || with_gazebo=ON
}

use_workspace() {
  use_ros
  choose_gazebo
  profile=${WOMPER_PROFILE:-quick}
  local install=$workspace/install folder
  [[ -x $install/lib/womper/agent_node ]] || rm -f "$workspace.stamp"
  when_changed "$workspace.stamp" "$(sources_checksum) $root $downloads $with_gazebo $profile" \
    build_workspace

  prepend AMENT_PREFIX_PATH "$install"
  prepend CMAKE_PREFIX_PATH "$install"
  prepend LD_LIBRARY_PATH "$install/lib"
  prepend PATH "$install/lib/womper"
  for folder in "$install"{,/local}/lib/python3*/*-packages; do
    [[ ! -d $folder ]] || prepend PYTHONPATH "$folder"
  done
  # So that `cargo --features ros` generates the same bindings as colcon did.
  IDL_PACKAGE_FILTER=$(<"$workspace/build/womper/idl_package_filter")
  export IDL_PACKAGE_FILTER
}
