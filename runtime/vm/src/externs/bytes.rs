//! To and from bytes: `BitConverter`, `Encoding.UTF8` and Base64.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use udonc_program::{Elements, HostObject, Str, Type, Value};

use super::array::{array_range, bytes_of};
use super::primitive::PRIMITIVES;
use super::string::{chars, units};
use super::{checked_range, convert, scanned_range};
use crate::binding::{ArrayOf, Char, Class, Output, Role, Shape, Typed, known_type, variant};
use crate::fault::{FaultKind, Result};
use crate::{Externs, limits};

type Bytes = ArrayOf<u8>;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

#[derive(Clone, Copy, Debug)]
struct Utf8;

pub(super) fn add(externs: &mut Externs) {
    bit_converter(&mut externs.class(known_type("SystemBitConverter")));
    encoding(&mut externs.class(<Utf8 as Typed>::ty()));
    let class = &mut externs.class(known_type("SystemConvert"));
    let encode = |bytes: Vec<u8>| Str::from(BASE64.encode(bytes));
    class.function("ToBase64String", move |bytes: Bytes| all(&bytes).map(encode));
    class.function("ToBase64String", move |bytes: Bytes, start: i32, count: i32| {
        part(&bytes, start, count).map(encode)
    });
    class.function("FromBase64String", |text: Str| {
        let bytes = BASE64.decode(text.to_string().replace([' ', '\t', '\r', '\n'], ""));
        array(&bytes.map_err(|_| FaultKind::Format.because("the text is not Base64"))?)
    });
}

fn bit_converter(class: &mut Class<'_>) {
    class.constant("IsLittleEndian", true);
    class.function("SingleToInt32Bits", |x: f32| x.to_bits().cast_signed());
    class.function("DoubleToInt64Bits", |x: f64| x.to_bits().cast_signed());
    class.function("Int32BitsToSingle", |bits: i32| f32::from_bits(bits.cast_unsigned()));
    class.function("Int64BitsToDouble", |bits: i64| f64::from_bits(bits.cast_unsigned()));
    for ty in PRIMITIVES.into_iter().filter(|ty| !matches!(ty, Type::Byte | Type::SByte)) {
        let size = ty.primitive_size().expect("a primitive has a size");
        let parameters = [ty.clone()];
        class.untyped_function("GetBytes", &parameters, Some(Bytes::ty()), move |_, inputs| {
            let bits = inputs[0].bits().expect("an input has its declared type");
            array(&bits.to_le_bytes()[..size]).map(Bytes::into_value)
        });
        let shape = Shape::new(&[Bytes::ty(), Type::Int32], Some(ty.clone()));
        class.raw(&convert::name(&ty), Role::Static, shape, move |frame| {
            let (bytes, start): (Bytes, i32) = (frame.read(0)?, frame.read(1)?);
            checked_range(start, 1, bytes.len())?;
            let range = array_range(start, size as i32, bytes.len())?;
            let value = Elements::unpack(&bytes_of(&bytes)?[range], &ty, 0);
            frame.write(2, value)
        });
    }
}

/// Whatever is not Unicode becomes U+FFFD, in both directions.
fn encoding(class: &mut Class<'_>) {
    let encode = |units: &[u16]| array(String::from_utf16_lossy(units).as_bytes());
    let decode = |bytes: Vec<u8>| Str::from(&*String::from_utf8_lossy(&bytes));
    class.constant("UTF8", Utf8);
    class.method("GetBytes", move |_: Utf8, text: Str| encode(&text));
    class.method("GetBytes", move |_: Utf8, chars: ArrayOf<Char>| encode(&units(&chars)));
    class.method("GetByteCount", move |_: Utf8, text: Str| Ok(encode(&text)?.len() as i32));
    class.method("GetString", move |_: Utf8, bytes: Bytes| all(&bytes).map(decode));
    class.method("GetString", move |_: Utf8, bytes: Bytes, start: i32, count: i32| {
        part(&bytes, start, count).map(decode)
    });
    class.method("GetChars", move |_: Utf8, bytes: Bytes| Ok(chars(&decode(all(&bytes)?))));
    class.method("GetCharCount", move |_: Utf8, bytes: Bytes| {
        all(&bytes).map(|bytes| decode(bytes).len() as i32)
    });
}

fn array(bytes: &[u8]) -> Result<Bytes> {
    limits::check_memory(bytes.len() * 2)?;
    Ok(bytes.iter().copied().collect())
}

fn all(bytes: &Bytes) -> Result<Vec<u8>> {
    part(bytes, 0, bytes.len() as i32)
}

fn part(bytes: &Bytes, start: i32, count: i32) -> Result<Vec<u8>> {
    let range = scanned_range(start, count, bytes.len())?;
    limits::check_memory(range.len() * 4)?;
    Ok(bytes_of(bytes)?[range].to_vec())
}

impl HostObject for Utf8 {
    fn ty(&self) -> Type {
        <Utf8 as Typed>::ty()
    }
}

variant! {
    Utf8 = known_type("SystemTextEncoding");
    null: None;
    read: value if value.as_host::<Utf8>().is_some() => Utf8;
    write: it => Value::host(it);
}
