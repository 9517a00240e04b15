//! What VRChat sees of a file: its fields as globals, and its entries.

use udonc_ir::{self as ir, FuncId, Function, Global, GlobalId, Values, Visibility};
use udonc_program::{Array, Type, Value};
use udonc_sema::{Entry, Field, FieldId, FnId, HostKind, Ty, TyKind};
use udonc_syntax::{SmolStr, Span};

use super::instance::{Callable, Extent};
use super::value::{Cell, Part};
use super::{Lowerer, Program};
use crate::builder::Flow;
use crate::evaluate::Initialiser;
use crate::rep::Rep;

/// Comes between a field's name and the path to one of its leaves, in that leaf's symbol.
const MEMBER_SEPARATOR: &str = "__";

impl<'a> Program<'a> {
    pub(super) fn behaviour(&mut self) -> Flow<Vec<Initialiser>> {
        let checked = self.checked;
        let behaviour = checked.behaviour();
        self.module.update_order = behaviour.update_order;
        // Public names are taken first, since others can give way.
        let (public, private): (Vec<FieldId>, _) =
            behaviour.fields.iter().partition(|&&id| checked.field(id).is_public);
        public.into_iter().chain(private).try_for_each(|field| self.field(field))?;
        for &constant in checked.constants() {
            let callable = plain(constant);
            let signature = self.signature(&callable)?;
            self.constant(callable, &signature)?;
        }
        behaviour.entries.iter().try_for_each(|entry| self.entry(entry))?;
        behaviour.fields.iter().filter_map(|&field| self.initialiser(field).transpose()).collect()
    }

    /// The global of this name, which is made on first use.
    fn shared_global(&mut self, name: &SmolStr, rep: &Rep, initial: Value) -> GlobalId {
        match self.globals.get(name) {
            Some(&global) if self.module.globals[global].visibility != Visibility::Private => {
                global
            }
            Some(&private) => {
                let renamed = self.unused_name(name);
                self.module.globals[private].name = renamed.clone();
                self.globals.insert(renamed, private);
                self.global(name.clone(), rep, initial, Visibility::Shared)
            }
            None => self.global(name.clone(), rep, initial, Visibility::Shared),
        }
    }

    fn global(
        &mut self,
        name: SmolStr,
        rep: &Rep,
        initial: Value,
        visibility: Visibility,
    ) -> GlobalId {
        let global = self.module.globals.alloc(Global {
            name: name.clone(),
            ty: rep.ty(),
            initial,
            visibility,
        });
        self.globals.insert(name, global);
        self.global_reps.insert(global, rep.clone());
        global
    }

    fn unused_name(&self, name: &str) -> SmolStr {
        let numbered = (2..).map(|number| format!("{name}{MEMBER_SEPARATOR}{number}").into());
        let mut names = [SmolStr::from(name)].into_iter().chain(numbered);
        names.find(|name| !self.globals.contains_key(name)).expect("there is no end to them")
    }

    fn field(&mut self, id: FieldId) -> Flow {
        let field = self.checked.field(id);
        self.blame = field.span;
        let reps = self.reps(&field.ty)?;
        let mut names = Vec::new();
        self.leaf_names(&field.name, &field.ty, &mut names)?;
        let visibility = if field.is_public { Visibility::Exported } else { Visibility::Private };
        let mut cell = |(name, rep): (Option<String>, &Rep)| match name {
            Some(name) => {
                Cell::Global(self.global(self.unused_name(&name), rep, empty(rep), visibility))
            }
            None => Cell::Validity,
        };
        let place = names.into_iter().zip(&reps).map(&mut cell).collect();
        self.fields.insert(id, place);
        Ok(())
    }

    /// A symbol for each leaf of a field, or none for the tag of a nullable reference.
    fn leaf_names(&mut self, name: &str, ty: &Ty, names: &mut Vec<Option<String>>) -> Flow {
        let checked = self.checked;
        let leaves = self.layout(ty)?.leaves.len();
        let is_class = |ty: &Ty| matches!(ty.kind(), TyKind::Host(id) if checked.host_type(*id).kind == HostKind::Class);
        match ty.kind() {
            TyKind::Adt(id, generics)
                if *id == checked.lang_adt("Option") && is_class(&generics[0]) =>
            {
                names.extend([None, Some(name.to_owned())]);
            }
            TyKind::Adt(id, generics)
                if !checked.adt(*id).is_enum && !self.layouts.is_record(ty) =>
            {
                for member in &checked.adt(*id).variants[0].members {
                    let name = format!("{name}{MEMBER_SEPARATOR}{}", member.name);
                    self.leaf_names(&name, &checked.instantiate(&member.ty, generics), names)?;
                }
            }
            TyKind::Array(element, _) if leaves > 1 => {
                let first = names.len();
                self.leaf_names(name, element, names)?;
                for tag in names[first..].iter_mut().filter(|it| it.is_none()) {
                    *tag = Some(format!("{name}{MEMBER_SEPARATOR}is_some"));
                }
            }
            _ if leaves == 1 => names.push(Some(name.to_owned())),
            _ => names
                .extend((0..leaves).map(|leaf| Some(format!("{name}{MEMBER_SEPARATOR}{leaf}")))),
        }
        Ok(())
    }

    fn initialiser(&mut self, id: FieldId) -> Flow<Option<Initialiser>> {
        let field = self.checked.field(id);
        let Field { name, span, initialiser: Some(function), .. } = &*field else {
            return Ok(None);
        };
        self.blame = *span;
        let (callable, place) = (plain(*function), self.fields[&id].clone());
        let signature = self.signature(&callable)?;
        let (value, reps) =
            (self.instance((callable, Vec::new()), &signature)?.id, self.reps(&field.ty)?);
        let (store, mut lowerer) = self.new_function(name, *span);
        let results = lowerer.ir.inst(ir::Op::Call(value), &[], &reps);
        let stored = lowerer.write(&place, results.into_iter().map(Part::Value).collect());
        lowerer.finish(store, stored.map(|()| Values::new()), &[], Vec::new());
        let global = |cell: Cell| if let Cell::Global(global) = cell { Some(global) } else { None };
        let globals = place.into_iter().filter_map(global).collect();
        Ok(Some(Initialiser { field: name.clone(), span: *span, globals, value, store }))
    }

    fn entry(&mut self, entry: &Entry) -> Flow {
        let callable = plain(entry.function);
        let span = self.checked.function(entry.function).span;
        self.blame = span;
        let signature = self.signature(&callable)?;
        let (mut function, mut lowerer) = self.new_function(&signature.name, span);
        let (mut params, mut args) = (Vec::new(), Vec::new());
        for (param, symbol) in signature.params.iter().zip(&entry.param_symbols) {
            let rep =
                lowerer.host_rep(&param.ty)?.expect("a parameter is something that the host holds");
            params.push(lowerer.program.shared_global(symbol, &rep, empty(&rep)));
            let value = lowerer.ir.param(&rep);
            args.push(lowerer.from_host(value, &param.ty)?);
        }
        let result = lowerer.host_rep(&signature.result)?.zip(entry.result_symbol.as_ref());
        let results = result
            .iter()
            .map(|(rep, symbol)| lowerer.program.shared_global(symbol, rep, empty(rep)))
            .collect();
        let is_direct = args.iter().all(|arg| arg.len() == 1)
            && lowerer.layout(&signature.result)?.leaves.len() == result.iter().len();
        let value = lowerer.call_body(callable.clone(), args).and_then(|value| match result {
            Some(_) => Ok([lowerer.to_host(value, &signature.result)?].into_iter().collect()),
            None => Ok(Values::new()),
        });
        lowerer.finish(
            function,
            value,
            &Vec::from_iter(result.map(|(rep, _)| rep)),
            vec![true; params.len()],
        );
        // Where nothing needs converting, the function itself is the entry.
        if is_direct && params.iter().all(|&param| !self.global_reps[param].is_managed()) {
            function =
                self.instance((callable, vec![Extent::Unknown; params.len()]), &signature)?.id;
        }
        self.module.entries.push(ir::Entry {
            export: entry.export.clone(),
            function,
            params,
            results,
        });
        Ok(())
    }

    fn new_function(&mut self, name: &SmolStr, span: Span) -> (FuncId, Lowerer<'_, 'a>) {
        (
            self.module.functions.alloc(Function::new(name.clone())),
            Lowerer::new(self, name.clone(), span),
        )
    }
}

impl Lowerer<'_, '_> {
    /// The global that VRChat points at the running behaviour.
    pub(super) fn this(&mut self, ty: &Ty) -> Flow<GlobalId> {
        let behaviour = Type::named("VRC.Udon.UdonBehaviour", "VRC.Udon");
        let rep = self.reps(ty)?.remove(0);
        Ok(self.program.shared_global(&"__this".into(), &rep, Value::This(behaviour)))
    }
}

/// The field that a global is a leaf of.
pub(super) fn field_of_symbol(symbol: &str) -> &str {
    symbol.split(MEMBER_SEPARATOR).find(|part| !part.is_empty()).unwrap_or(symbol)
}

fn plain(function: FnId) -> Callable {
    Callable { function, closure: None, generics: [].into() }
}

/// What a field holds until it is given a value.
fn empty(rep: &Rep) -> Value {
    match rep {
        Rep::Plain { ty: Type::String, .. } => Value::string(""),
        Rep::Plain { ty, .. } => Value::default_of(ty),
        Rep::Array(element) => Value::Array(Array::new(&element.stored_as(), 0)),
        Rep::Record(_) => Value::Null,
    }
}
