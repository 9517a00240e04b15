//! Extern signatures, and the names that they mangle to.

use std::fmt;

use crate::Type;

/// All that an extern's name says. It does not say whether the extern takes an instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub owner: Type,
    /// Such as `ToString`, `ctor`, `get_x` or `op_Addition`.
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: Returns,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub ty: SignatureType,
    /// `ref` or `out`.
    pub by_ref: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Returns {
    Value(SignatureType),
    Void,
    /// The setter of a field, whose name ends with its parameter.
    Omitted,
}

/// A type, or one of the four ways in which an extern mentions its generic parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SignatureType {
    Concrete(Type),
    T,
    TArray,
    ListT,
    IEnumerableT,
}

impl Signature {
    /// A method that is not generic and takes its parameters by value.
    pub fn method(owner: Type, name: &str, parameters: &[Type], result: Option<Type>) -> Signature {
        let by_value = |ty: &Type| Parameter { ty: ty.clone().into(), by_ref: false };
        Signature {
            owner,
            name: name.to_owned(),
            parameters: parameters.iter().map(by_value).collect(),
            returns: result.map_or(Returns::Void, |ty| Returns::Value(ty.into())),
        }
    }

    /// Parses an extern's name. Mangling cannot be undone by itself, so `resolve` gives the type
    /// of a mangled name; [`Type::from_mangled`] does that for the known ones.
    pub fn parse(text: &str, resolve: impl Fn(&str) -> Option<Type>) -> Option<Signature> {
        let (owner, method) = text.split_once(".__")?;
        let parts: Vec<_> = method.splitn(3, "__").collect();
        let (name, parameters, returns) = match parts[..] {
            [name, parameter] if name.starts_with("set_") => (name, parameter, None),
            [name, returns] => (name, "", Some(returns)),
            [name, parameters, returns] => (name, parameters, Some(returns)),
            _ => return None,
        };
        let signature = Signature {
            owner: match owner {
                // The one module that is no type.
                "VRCInstantiate" => Type::named(owner, "VRC.Udon"),
                _ => resolve(owner)?,
            },
            name: name.to_owned(),
            parameters: Parameter::parse_list(parameters, &resolve)?,
            returns: match returns {
                None => Returns::Omitted,
                Some("SystemVoid") => Returns::Void,
                Some(name) => Returns::Value(SignatureType::parse(name, &resolve)?),
            },
        };
        (signature.mangled() == text).then_some(signature)
    }

    /// Whether a call passes a `System.Type` after the declared parameters.
    pub fn is_generic(&self) -> bool {
        let result = if let Returns::Value(ty) = &self.returns { Some(ty) } else { None };
        let mut types = self.parameters.iter().map(|parameter| &parameter.ty).chain(result);
        types.any(|ty| !matches!(ty, SignatureType::Concrete(_)))
    }

    /// The extern's name: `SystemInt32.__ToString__SystemString`.
    pub fn mangled(&self) -> String {
        let mut name = String::with_capacity(128);
        self.owner.push_mangled(&mut name);
        name.extend([".__", &self.name]);
        // Only a constructor keeps the separator of an empty parameter list.
        if self.parameters.is_empty() && self.name == "ctor" {
            name.push_str("__");
        }
        for (index, parameter) in self.parameters.iter().enumerate() {
            name.push_str(if index == 0 { "__" } else { "_" });
            parameter.ty.push_mangled(&mut name);
            name.push_str(if parameter.by_ref { "Ref" } else { "" });
        }
        match &self.returns {
            Returns::Value(ty) => {
                name.push_str("__");
                ty.push_mangled(&mut name);
            }
            Returns::Void => name.push_str("__SystemVoid"),
            Returns::Omitted => {}
        }
        name
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.mangled())
    }
}

impl Parameter {
    /// An underscore ends a parameter only after a whole type, as `TMProTMP_Text` has its own.
    fn parse_list(mut text: &str, resolve: &impl Fn(&str) -> Option<Type>) -> Option<Vec<Self>> {
        let mut parameters = Vec::new();
        while !text.is_empty() {
            let mut ends = text.match_indices('_').map(|(at, _)| at).chain([text.len()]);
            let (parameter, end) =
                ends.find_map(|end| Some((Parameter::parse(&text[..end], resolve)?, end)))?;
            parameters.push(parameter);
            text = text.get(end + 1..).unwrap_or_default();
        }
        Some(parameters)
    }

    fn parse(name: &str, resolve: &impl Fn(&str) -> Option<Type>) -> Option<Parameter> {
        let parse = |name, by_ref| Some(Self { ty: SignatureType::parse(name, resolve)?, by_ref });
        parse(name, false).or_else(|| parse(name.strip_suffix("Ref")?, true))
    }
}

impl SignatureType {
    fn parse(name: &str, resolve: &impl Fn(&str) -> Option<Type>) -> Option<SignatureType> {
        let generics = [Self::T, Self::TArray, Self::ListT, Self::IEnumerableT];
        let generic = generics.into_iter().find(|ty| ty.mangled() == name);
        generic.or_else(|| resolve(name).map(SignatureType::Concrete))
    }

    pub fn mangled(&self) -> String {
        let mut name = String::new();
        self.push_mangled(&mut name);
        name
    }

    fn push_mangled(&self, text: &mut String) {
        match self {
            SignatureType::Concrete(ty) => ty.push_mangled(text),
            SignatureType::T => text.push('T'),
            SignatureType::TArray => text.push_str("TArray"),
            SignatureType::ListT => text.push_str("ListT"),
            SignatureType::IEnumerableT => text.push_str("IEnumerableT"),
        }
    }
}

impl From<Type> for SignatureType {
    fn from(ty: Type) -> SignatureType {
        SignatureType::Concrete(ty)
    }
}
