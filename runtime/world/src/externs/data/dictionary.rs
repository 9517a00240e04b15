//! `DataDictionary`. Its keys are listed in the order of their adding.

use indexmap::IndexMap;
use udonc_program::HostObject;
use udonc_vm::binding::{EnumOf, Typed};
use udonc_vm::{Externs, FaultKind, spend_elements};

use super::{Contents, Error, Kind, Token, TokenType, Tokens, deep_clone, list, try_get_outputs};
use crate::World;
use crate::native::{Native, Shared};

pub(super) type Dictionary = Shared<Contents<Entries>>;

pub(super) type Entries = IndexMap<Token, Token>;

impl Native for Contents<Entries> {
    const CLASS: &str = "VRCSDK3DataDataDictionary";
}

impl Tokens for Entries {
    fn count(&self) -> usize {
        self.len() * 2
    }
}

pub(super) fn new(entries: Entries) -> Dictionary {
    Shared::new(Contents::new(entries))
}

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(Dictionary::ty());
    let get =
        |it: Dictionary, key: Token| it.read().get(&key).cloned().ok_or(Error::KeyDoesNotExist);
    let set = |it: Dictionary, key: Token, value: Token| {
        drop(it.change(|entries| entries.insert(key, value)))
    };
    let remove = |it: Dictionary, key: Token| {
        spend_elements(it.read().len());
        it.change(|entries| entries.shift_remove(&key)).ok_or(Error::KeyDoesNotExist)
    };
    class.function("ctor", || new(Entries::new()));
    class.method("get_Count", |it: Dictionary| it.read().len() as i32);
    class.method("get_Item", move |it: Dictionary, key: Token| {
        get(it, key.clone()).map_err(|_| {
            FaultKind::KeyNotFound.because(format!("there is no key `{}`", key.text()))
        })
    });
    class.method("set_Item", set);
    class.method("SetValue", set);
    class.method("Add", move |it: Dictionary, key: Token, value: Token| {
        if it.read().contains_key(&key) {
            return Err(
                FaultKind::Argument.because(format!("the key `{}` is already there", key.text()))
            );
        }
        set(it, key, value);
        Ok(())
    });
    class.method("TryGetValue", move |it: Dictionary, key: Token| {
        try_get_outputs(get(it, key), None)
    });
    class.method("TryGetValue", move |it: Dictionary, key: Token, kind: EnumOf<TokenType>| {
        try_get_outputs(get(it, key), Some(kind))
    });
    class.method("Remove", move |it: Dictionary, key: Token| remove(it, key).is_ok());
    class.method("Remove", move |it: Dictionary, key: Token| {
        let removed = remove(it, key);
        try_get_outputs(removed, None)
    });
    class.method("Clear", |it: Dictionary| it.change(Entries::clear));
    class.method("ContainsKey", |it: Dictionary, key: Token| it.read().contains_key(&key));
    class.method("ContainsValue", |it: Dictionary, value: Token| {
        spend_elements(it.read().len());
        it.read().values().any(|other| *other == value)
    });
    class.method("GetKeys", |it: Dictionary| list::new(it.read().keys().cloned().collect()));
    class.method("GetValues", |it: Dictionary| list::new(it.read().values().cloned().collect()));
    class.method("ShallowClone", |it: Dictionary| new(it.read().clone()));
    class.method("DeepClone", |it: Dictionary| {
        deep_clone(&Token::of(Kind::DataDictionary, it), 0).map(|it| it.dictionary())
    });
}
