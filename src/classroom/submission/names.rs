//! Whose a file or a folder in a download is, by the names that Canvas and Moodle give them.

use std::path::{Path, PathBuf};

use womper_core::games::text::printable;

use super::files::is_zip;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Student {
    pub name: String,
    /// Canvas's id of the user, or Moodle's of the participant.
    pub id: Option<u64>,
}

/// The student, and the name that they gave the file. `None` for a plain file that names nobody.
pub(super) fn read(name: &str, is_folder: bool) -> Option<(Student, PathBuf)> {
    let student = |name, id| Student { name: printable(name), id };
    let (path, known) =
        (Path::new(name), moodle(name).or_else(|| canvas(name).filter(|_| !is_folder)));
    if let Some((name, id, own)) = known {
        // A name such as `..` would lead out of the student's copy.
        let own = Path::new(&own).file_name().map(PathBuf::from);
        Some((student(name, Some(id)), own.or(is_folder.then(PathBuf::new))?))
    } else if is_folder {
        Some((student(name, None), PathBuf::new()))
    } else {
        is_zip(path).then_some((student(path.file_stem()?.to_str()?, None), name.into()))
    }
}

/// `Ada Lovelace_123_assignsubmission_file`, with `_` and a file's name after it in a flat download.
pub(super) fn moodle(name: &str) -> Option<(&str, u64, String)> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = owner.rsplit_once('_')?;
    Some((student, id.parse().ok()?, rest.split_once('_').map_or("", |(_, own)| own).into()))
}

/// `lovelaceada_123_4567_agent.py`, with `_LATE` after the name if it was.
fn canvas(name: &str) -> Option<(&str, u64, String)> {
    let (student, id, own) = name.match_indices('_').find_map(|(at, _)| {
        let (id, rest) = name[at + 1..].split_once('_')?;
        let (attachment, own) = rest.split_once('_')?;
        attachment.parse::<u64>().ok()?;
        Some((&name[..at], id.parse().ok()?, own))
    })?;
    let student = student.trim_end_matches("_LATE").trim_end_matches("_late");
    Some((student, id, own.into()))
}

/// Without the `-1`, the `-2` or at last the UUID that Canvas adds to a file that is handed in again.
pub(super) fn original_name(file: &Path) -> PathBuf {
    let name = file.to_string_lossy();
    let (stem, suffix) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let is_uuid = |text: &str| text.len() == 36 && text.matches('-').count() == 4;
    let mut splits = stem.match_indices('-').map(|(at, _)| (&stem[..at], &stem[at + 1..]));
    let again = splits.find(|(_, added)| added.parse::<u32>().is_ok() || is_uuid(added));
    format!("{}{suffix}", again.map_or(stem, |(first, _)| first)).into()
}

#[cfg(test)]
mod tests {
    use super::{original_name, read};

    #[test]
    fn each_system_s_names_give_the_student_and_their_own_name_for_the_file() {
        let uuid = "doe_7_8_MyAI-123e4567-e89b-12d3-a456-426614174000.py";
        for (name, is_folder, expected) in [
            ("doejane_LATE_123_4567_My_AI-1.py", false, ("doejane", Some(123), "My_AI.py")),
            ("de_la_o_5_6_hw-two.zip", false, ("de_la_o", Some(5), "hw-two.zip")),
            (uuid, false, ("doe", Some(7), "MyAI.py")),
            ("Jo Núñez_12_assignsubmission_file_", true, ("Jo Núñez", Some(12), "")),
            ("Jo Núñez_12_assignsubmission_file", true, ("Jo Núñez", Some(12), "")),
            ("Jo_12_assignsubmission_file_a_b.py", false, ("Jo", Some(12), "a_b.py")),
            ("ada_1_2_x", true, ("ada_1_2_x", None, "")),
            ("ada.ZIP", false, ("ada", None, "ada.ZIP")),
        ] {
            let (student, own) = read(name, is_folder).unwrap();
            assert_eq!(
                (&*student.name, student.id, original_name(&own).to_str().unwrap()),
                expected
            );
        }
        assert_eq!([read("notes.txt", false), read("doe_1_2_..", false)], [None, None]);
    }
}
