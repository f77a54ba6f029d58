# shellcheck shell=bash
# Finds Gazebo Harmonic or later, or installs Harmonic from conda-forge into an ignored folder.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

gazebo=$downloads/gazebo
# Debian's pkg-config takes minutes over Gazebo's dependencies, so conda-forge's comes along.
gazebo_packages=(gz-sim8=8.10.0 pkgconf)

have_own_gazebo() {
  have gz && [[ $(command -v gz) != "$gazebo"* ]] &&
    gz sim --versions 2>/dev/null | grep -qE '^([89]|[1-9][0-9])\.'
}

install_gazebo() {
  local tool
  tool=$(command -v micromamba || command -v mamba || command -v conda || true)
  # shellcheck disable=SC2016 # The command is for the user to run.
  [[ -n $tool ]] || die "Gazebo Harmonic is missing. Install it by" \
    "https://gazebosim.org/docs/harmonic/install, or let this script fetch it after running:" \
    '"${SHELL}" <(curl -L micro.mamba.pm/install.sh)'

  say "installing Gazebo Harmonic from conda-forge into $gazebo (3 GB, a few minutes)"
  # An interrupted installation cannot be resumed, but its downloads are cached.
  rm -rf "$gazebo"
  logged "$gazebo.log" 'Total download|Transaction|Linking (lib)?gz' \
    "$tool" create --yes --prefix "$gazebo" --override-channels --channel conda-forge \
    "${gazebo_packages[@]}"
}

# Only `gz` goes on the PATH: the folder's own Python and libraries would hide those of ROS.
write_gz_command() {
  mkdir -p "$gazebo/front"
  cat >"$gazebo/front/gz" <<EOF
#!/usr/bin/env bash
unset LD_LIBRARY_PATH PYTHONPATH GZ_CONFIG_PATH
prefix=${gazebo@Q}
export PATH=\$prefix/bin:\$PATH
export OGRE_RESOURCE_PATH=\$prefix/lib/OGRE OGRE2_RESOURCE_PATH=\$prefix/lib/OGRE-Next
exec "\$prefix/bin/gz" "\$@"
EOF
  chmod +x "$gazebo/front/gz"
}

# Puts `gz` on the PATH, and lets cargo find the libraries that the bridge links to.
use_gazebo() {
  if have_own_gazebo; then
    need_commands pkg-config:pkg-config
    # From Jazzy on, ROS brings Gazebo in vendor packages of its own.
    local folder
    for folder in "/opt/ros/${ROS_DISTRO:-}"/opt/*_vendor/lib/pkgconfig; do
      [[ ! -d $folder ]] || prepend PKG_CONFIG_PATH "$folder"
    done
    return
  fi
  [[ -x $gazebo/bin/gz ]] || rm -f "$gazebo.stamp"
  when_changed "$gazebo.stamp" "${gazebo_packages[*]} $gazebo" install_gazebo
  when_changed "$gazebo/front.stamp" "$(declare -f write_gz_command)" write_gz_command
  prepend PATH "$gazebo/front"
  export PKG_CONFIG=$gazebo/bin/pkgconf
}

# Gazebo draws a camera's pictures through EGL. With no GPU driver, Mesa does that in software.
use_rendering() {
  local vendors=/usr/share/glvnd/egl_vendor.d
  compgen -G "$vendors/*nvidia*.json" >/dev/null && return
  compgen -G "$vendors/*mesa*.json" >/dev/null &&
    { compgen -G '/usr/lib*/dri/swrast_dri.so' || compgen -G '/usr/lib/*/dri/swrast_dri.so'; } >/dev/null &&
    return
  install_packages libegl1 libegl-mesa0 libgl1-mesa-dri
}
