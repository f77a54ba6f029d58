//! Reads the YAML files that users write, in bounded time and memory whatever their shape.

use anyhow::{anyhow, ensure};
use serde::de::DeserializeOwned;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Options, UserMessageFormatter};

/// These limits also hold once each alias is replaced by what it stands for.
const MAX_MIB: usize = 1;
const MAX_VALUES: usize = 30_000;
const MAX_DEPTH: usize = 32;

/// One document, in which no key may stand twice.
pub fn read<T: DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    let options = options(text, DuplicateKeyPolicy::Error)?;
    serde_saphyr::from_str_with_options(text, options).map_err(explain)
}

/// Every document that is not empty. `T` is given each key that stands twice, as ROS allows that.
pub fn read_documents<T: DeserializeOwned>(text: &str) -> anyhow::Result<Vec<T>> {
    let options = options(text, DuplicateKeyPolicy::PassThrough)?;
    serde_saphyr::from_str_multiple_with_options(text, options).map_err(explain)
}

/// One line, with the place.
pub fn explain(error: serde_saphyr::Error) -> anyhow::Error {
    anyhow!(error.without_snippet().render_with_formatter(&UserMessageFormatter))
}

fn options(text: &str, duplicate_keys: DuplicateKeyPolicy) -> anyhow::Result<Options> {
    ensure!(text.len() <= MAX_MIB << 20, "the file is over the limit of {MAX_MIB} MiB");
    Ok(serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MAX_VALUES,
            max_depth: MAX_DEPTH,
            max_total_scalar_bytes: MAX_MIB << 20,
            max_recorded_anchor_events: MAX_VALUES,
            max_recorded_anchor_bytes: MAX_MIB << 20,
            enforce_alias_anchor_ratio: false,
        },
        duplicate_keys: duplicate_keys,
        // A name such as `no` or `007` stays text.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        allow_numeric_underscores: false,
        // Another package's parameter may be `.inf`.
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        with_snippet: false,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn what_would_take_much_time_or_memory_is_refused() {
        let list = |item: &str, count| format!("[{}]", vec![item; count].join(","));
        for text in [
            format!("a: &a {}\nb: {}", list("1", 3000), list("*a", 3000)),
            format!("a: &a {}\nb: {}", "x".repeat(100_000), list("*a", 3000)),
            "[".repeat(320_000),
            "- ".repeat(320_000),
            list("1", MAX_VALUES),
            " ".repeat(2 << 20),
        ] {
            let errors = [read::<Value>(&text).err(), read_documents::<Value>(&text).err()];
            for error in errors.map(|error| error.unwrap().to_string()) {
                assert!(error.contains("limit"), "{error}");
            }
        }
    }

    #[test]
    fn aliases_are_followed_and_names_stay_text() {
        let read: Value = read("a: &a [no, 007, 1e-3, true]\nb: *a").unwrap();
        assert_eq!(read["b"], json!(["no", "007", 0.001, true]));
    }

    #[test]
    fn a_parameter_file_may_have_several_documents_and_infinity() {
        let read: Vec<Value> = read_documents("---\na: 1\n---\nb: .inf\n---\n").unwrap();
        assert_eq!(read, [json!({"a": 1}), json!({"b": null})]);
    }
}
