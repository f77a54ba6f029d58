# Sets CARGO, or fails with what to install.
find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT CARGO)
  message(FATAL_ERROR "womper needs Rust: install it from https://rustup.rs")
endif()
# Ubuntu's own cargo is too old, and would fail only after the messages were built.
file(STRINGS Cargo.toml oldest_rust REGEX "^rust-version")
string(REGEX MATCH "[0-9.]+" oldest_rust "${oldest_rust}")
execute_process(COMMAND "${CARGO}" --version OUTPUT_VARIABLE cargo_version)
string(REGEX MATCH "[0-9]+[.][0-9.]+" cargo_version "${cargo_version}")
if(NOT cargo_version VERSION_GREATER_EQUAL oldest_rust)
  set(problem "womper needs Rust ${oldest_rust} or later, but ${CARGO} is version '${cargo_version}'")
  # So that the next build looks for cargo again.
  unset(CARGO CACHE)
  message(FATAL_ERROR "${problem}: run `rustup update`, or install it from https://rustup.rs")
endif()
