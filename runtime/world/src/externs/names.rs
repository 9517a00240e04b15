//! The numbers that stand for the names of shader properties and animator parameters.

use udonc_program::Str;
use udonc_vm::Externs;

use super::known;
use crate::World;

/// CRC-32's, with its bits reversed.
const POLYNOMIAL: u32 = 0xEDB8_8320;

pub(super) fn add(externs: &mut Externs<World>) {
    externs.class(known("VRCSDKBaseVRCShader")).function("PropertyToID", World::number_for);
    externs.class(known("UnityEngineAnimator")).function("StringToHash", |name: Str| {
        udonc_vm::spend_elements(name.len());
        let shift = |sum: u32, _| (sum >> 1) ^ ((sum & 1) * POLYNOMIAL);
        let add = |sum: u32, byte: u8| (0..8).fold(sum ^ u32::from(byte), shift);
        !name.to_string().bytes().fold(!0, add).cast_signed()
    });
}
