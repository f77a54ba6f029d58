//! What the pipe takes beyond the released messages: 0 and 1 for booleans, and a percept's `bump`.

use serde_json::Value;

const BOOLEANS: [&str; 9] =
    ["breeze", "stench", "glitter", "gold", "scream", "dead", "bump", "ok", "running"];

/// The same line in the released form, and whether it told of a bump. `None` if nothing changes.
pub(super) fn rewrite(line: &[u8]) -> Option<(Vec<u8>, bool)> {
    let given: Value = serde_json::from_slice(line).ok()?;
    let mut message = given.clone();
    let (topic, fields) = message.as_object_mut()?.iter_mut().next()?;
    let fields = fields.as_object_mut()?;
    for (_, value) in fields.iter_mut().filter(|(name, _)| BOOLEANS.contains(&name.as_str())) {
        if let Some(bit @ (0 | 1)) = value.as_u64() {
            *value = Value::Bool(bit == 1);
        }
    }
    let bump = fields.get("bump").and_then(Value::as_bool).filter(|_| topic == "percept");
    if bump.is_some() {
        fields.shift_remove("bump");
    }
    (message != given).then(|| (message.to_string().into_bytes(), bump == Some(true)))
}
