//! Writes an asset as Unity would save it.

use udonc_program::{NetworkEvent, Program, UnityObject, hex};

use super::yaml::scalar;
use crate::error::{Error, Result};
use crate::{gzip, write_odin};

/// The Unity editor keeps the asset only if `name` is the guid of the program source that owns it.
pub fn write_asset(program: &Program, name: &str) -> Result<String> {
    let (name, bytes) = (scalar(name), hex::encode(&gzip(&write_odin(program)?)));
    let objects = list(program.unity_objects.iter().map(unity_object).collect());
    let events = list(program.network_events.iter().map(network_event).collect::<Result<_>>()?);
    Ok(format!(
        "%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!114 &11400000
MonoBehaviour:
  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {{fileID: 0}}
  m_PrefabInstance: {{fileID: 0}}
  m_PrefabAsset: {{fileID: 0}}
  m_GameObject: {{fileID: 0}}
  m_Enabled: 1
  m_EditorHideFlags: 0
  m_Script: {{fileID: 11500000, guid: bf61d954ecb803046953c666facfb904, type: 3}}
  m_Name: {name}
  m_EditorClassIdentifier:\x20
  serializedProgramCompressedBytes: {bytes}
  serializedProgramBytesString:\x20
  serializedSignature:\x20
  programUnityEngineObjects:{objects}
  networkCallingEntrypointMetadata:{events}
  serializationDataFormat: 0
"
    ))
}

/// What follows the colon of a list whose items each begin with a line break.
fn list(items: String) -> String {
    if items.is_empty() { " []".to_owned() } else { items }
}

fn unity_object(object: &UnityObject) -> String {
    let guid = object.guid.as_ref().map(|guid| format!(", guid: {guid}")).unwrap_or_default();
    let kind = object.kind.map(|kind| format!(", type: {kind}")).unwrap_or_default();
    format!("\n  - {{fileID: {}{guid}{kind}}}", object.file_id)
}

fn network_event(event: &NetworkEvent) -> Result<String> {
    let parameters = event.parameters.iter().map(|parameter| {
        let unsendable = || Error::new(format!("a `{}` cannot be sent", parameter.ty));
        let code = parameter.ty.network_code().ok_or_else(unsendable)?;
        Ok(format!("\n    - _name: {}\n      _type: {code}", scalar(&parameter.name)))
    });
    Ok(format!(
        "\n  - _maxEventsPerSecond: {}\n    _name: {}\n    _parameters:{}",
        event.max_events_per_second,
        scalar(&event.name),
        list(parameters.collect::<Result<_>>()?),
    ))
}
