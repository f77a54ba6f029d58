//! The `gz` crate sets no run path, so the bridge would not find a Gazebo outside the system's
//! folders. No other executable gets one.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "gazebo")]
    if let Some(folder) = transport_folder() {
        println!("cargo::rustc-link-arg-bin=gazebo_bridge_node=-Wl,-rpath,{folder}");
    }
}

/// Newest first, as the `gz` crate looks: Jetty, Ionic, Harmonic, Garden and Fortress.
#[cfg(feature = "gazebo")]
fn transport_folder() -> Option<String> {
    ["gz-transport", "gz-transport14", "gz-transport13", "gz-transport12", "ignition-transport11"]
        .into_iter()
        .find_map(|library| pkg_config::get_variable(library, "libdir").ok())
}
