//! A changed field changes a message's type hash, and old nodes and bags no longer match.

use std::fs;
use std::path::Path;

use super::{checkout, releases};

/// The constants and the fields of a `.msg` or `.srv` file, without comments and spacing.
fn declarations(file: &Path) -> (Vec<String>, Vec<String>) {
    let text = fs::read_to_string(file).unwrap_or_else(|_| panic!("{} is gone", file.display()));
    let code = text.lines().map(|line| line.split('#').next().unwrap().replace('=', " = "));
    code.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|line| !line.is_empty())
        .partition(|line| line.contains('='))
}

#[test]
fn messages_and_services_keep_their_fields_and_constants() {
    for (release, count) in releases().iter().zip([9, 12]) {
        let files = ["msg", "srv"].map(|folder| fs::read_dir(release.join(folder)).unwrap());
        let files: Vec<_> = files.into_iter().flatten().map(|file| file.unwrap().path()).collect();
        assert_eq!(files.len(), count);
        for file in files {
            let name = file.strip_prefix(release).unwrap();
            let (old_constants, old_fields) = declarations(&file);
            let (constants, fields) = declarations(&checkout().join(name));
            assert_eq!(fields, old_fields, "the fields of {}", name.display());
            for constant in old_constants {
                assert!(constants.contains(&constant), "{} lost {constant}", name.display());
            }
        }
    }
}
