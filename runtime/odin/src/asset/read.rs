//! Reads an asset of any age: gzip or the older base64, with or without the newer fields.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use udonc_program::{NetworkEvent, NetworkParameter, Program, Type, UnityObject, hex};

use super::yaml::{self, Line};
use crate::error::{Error, Result};
use crate::gzip::gunzip;
use crate::read_odin;

/// Reads the text of a `SerializedUdonProgramAsset`.
pub fn read_asset(text: &str) -> Result<Program> {
    let lines = yaml::lines(text)?;
    let objects = items(&lines, "programUnityEngineObjects");
    let events = items(&lines, "networkCallingEntrypointMetadata");
    let mut program = read_odin(&stream(&lines)?)?;
    program.unity_objects = objects.map(|item| unity_object(&item[0])).collect::<Result<_>>()?;
    program.network_events = events.map(network_event).collect::<Result<_>>()?;
    Ok(program)
}

pub(crate) fn asset_stream(text: &str) -> Result<Vec<u8>> {
    stream(&yaml::lines(text)?)
}

/// As in VRChat, the gzip field wins if it is present and valid.
fn stream(lines: &[Line<'_>]) -> Result<Vec<u8>> {
    let compressed = find(lines, "serializedProgramCompressedBytes");
    let legacy = find(lines, "serializedProgramBytesString");
    let Some(field) = compressed.or(legacy) else { return Err(Error::new(describe_other(lines))) };
    if let Some(format) = find(lines, "serializationDataFormat").filter(|it| it.value != "0") {
        return Err(format.error("the program is not in Odin's binary format"));
    }
    let is_filled = |line: &&Line<'_>| !line.value.is_empty();
    match (compressed.filter(is_filled).map(from_gzip), legacy.filter(is_filled)) {
        (Some(Ok(stream)), _) => Ok(stream),
        (_, Some(line)) => BASE64_STANDARD
            .decode(&*line.value)
            .map_err(|error| line.error(format!("the program's base64 is damaged: {error}"))),
        (Some(Err(error)), None) => Err(error),
        (None, None) => Err(field.error("the asset is empty: no program was compiled into it")),
    }
}

fn from_gzip(line: &Line<'_>) -> Result<Vec<u8>> {
    let bytes = hex::decode(&line.value).map_err(|offset| {
        line.error(format!("the program's hex is damaged or cut short after {offset} digits"))
    })?;
    gunzip(&bytes)
}

fn describe_other(lines: &[Line<'_>]) -> String {
    let source = find(lines, "serializedUdonProgramAsset");
    let class = lines.iter().find(|line| line.indent == 0 && line.value.is_empty());
    match (source.map(|line| line.field("guid")), class) {
        (Some(Some(guid)), _) => format!(
            "this is a program source; its compiled program is the asset whose `.meta` has the \
             guid {guid}, usually in `Assets/SerializedUdonPrograms`"
        ),
        (Some(None), _) => "this is a program source that has not been compiled".to_owned(),
        (None, Some(class)) => format!("this is a Unity `{:.60}`, not an Udon program", class.key),
        (None, None) => "this YAML file holds no Udon program".to_owned(),
    }
}

fn unity_object(line: &Line<'_>) -> Result<UnityObject> {
    let file_id = line.field("fileID").ok_or_else(|| line.error("expected `{fileID: ...}`"))?;
    let guid = line.field("guid");
    if guid.is_some_and(|guid| hex::decode(guid).is_err()) {
        return Err(line.error("a guid must be hexadecimal digits"));
    }
    Ok(UnityObject {
        file_id: line.number(file_id)?,
        guid: guid.map(str::to_owned),
        kind: line.field("type").map(|kind| line.number(kind)).transpose()?,
    })
}

fn network_event(item: &[Line<'_>]) -> Result<NetworkEvent> {
    let rate = member(item, "_maxEventsPerSecond")?;
    Ok(NetworkEvent {
        name: member(item, "_name")?.string()?,
        max_events_per_second: rate.number(&rate.value)?,
        parameters: items(item, "_parameters").map(network_parameter).collect::<Result<_>>()?,
    })
}

fn network_parameter(item: &[Line<'_>]) -> Result<NetworkParameter> {
    let line = member(item, "_type")?;
    let ty = Type::from_network_code(line.number(&line.value)?);
    let ty = ty.ok_or_else(|| line.error(format!("unknown parameter type {}", line.value)))?;
    Ok(NetworkParameter { name: member(item, "_name")?.string()?, ty })
}

fn find<'l, 'a>(lines: &'l [Line<'a>], key: &str) -> Option<&'l Line<'a>> {
    lines.iter().find(|line| line.key == key)
}

/// A key of a list item itself, not of anything inside it.
fn member<'l, 'a>(item: &'l [Line<'a>], key: &str) -> Result<&'l Line<'a>> {
    let line = item.iter().find(|line| line.key == key && line.indent == item[0].indent);
    line.ok_or_else(|| item[0].error(format!("this item has no `{key}`")))
}

/// The items of the list under `key`, each as its lines.
fn items<'l, 'a>(lines: &'l [Line<'a>], key: &str) -> impl Iterator<Item = &'l [Line<'a>]> {
    let start = lines.iter().position(|line| line.key == key);
    let body = start.map_or(&[][..], |start| {
        let rest = &lines[start + 1..];
        &rest[..rest.iter().take_while(|line| line.indent > lines[start].indent).count()]
    });
    body.chunk_by(|_, next| !next.starts_item || next.indent > body[0].indent)
}
