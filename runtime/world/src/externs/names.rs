//! The numbers that stand for the names of shader properties and animator parameters.

use indexmap::IndexMap;
use udonc_program::{Charge, Str};
use udonc_vm::Externs;
use udonc_vm::binding::known_type;

use crate::World;

/// CRC-32's, with its bits reversed.
const POLYNOMIAL: u32 = 0xEDB8_8320;

/// The names that `PropertyToID` has been asked about.
#[derive(Default)]
pub(crate) struct PropertyIds(IndexMap<Str, Charge>);

pub(super) fn add(externs: &mut Externs<World>) {
    externs.class(known_type("VRCSDKBaseVRCShader")).function("PropertyToID", property_id);
    externs.class(known_type("UnityEngineAnimator")).function("StringToHash", crc32);
}

/// Counts from 1, in the order of asking.
fn property_id(world: &mut World, name: Str) -> i32 {
    let entry = world.property_ids.0.entry(name);
    let id = entry.index() as i32 + 1;
    entry.or_insert_with(|| Charge::new(size_of::<Str>()));
    id
}

fn crc32(name: Str) -> i32 {
    udonc_vm::spend_elements(name.len());
    let shift = |sum: u32, _| (sum >> 1) ^ ((sum & 1) * POLYNOMIAL);
    let add = |sum: u32, byte: u8| (0..8).fold(sum ^ u32::from(byte), shift);
    !name.to_string().bytes().fold(!0, add).cast_signed()
}
