//! Reaching another behaviour, here or on other players' machines. It is all done by name.

use udonc_ir::{ParamMode, ValueId};
use udonc_program::{Effects, Failure, Reach, Value};
use udonc_sema::{FieldId, Function, Remote};

use super::Lowerer;
use super::place::Access;
use super::storage::Stored;
use super::value::{Cell, Part, Parts, Place, RemoteCell, single};
use super::watch::written_export;
use crate::builder::Flow;
use crate::errors::Problem;
use crate::rep::Rep;

const RECEIVER: &str = "VRCUdonCommonInterfacesIUdonEventReceiver";

/// Reading a variable of a behaviour that is not the running one.
const READS: Effects = Effects { reach: Reach::Reads, failure: Failure::Possible };

impl Lowerer<'_, '_> {
    pub(super) fn remote_field(
        &mut self,
        behaviour: ValueId,
        id: FieldId,
        access: Access,
    ) -> Flow<Place> {
        let field = self.program.checked.field(id);
        if !self.program.is_test
            && !(field.is_public && (field.is_mutable || access == Access::Read))
        {
            let (name, is_public) = (field.name.clone(), field.is_public);
            return Err(self.fail(Problem::RemoteField { name, is_public }));
        }
        let (storage, reps) = (self.program.storage(id)?, self.reps(&field.ty)?);
        let symbols = storage.iter().filter(|it| matches!(it, Stored::Symbol { .. })).count();
        let is_told = field.sync.is_some() || (field.has_change_handler && symbols > 1);
        let notice = is_told.then(|| written_export(&field.name).into());
        let may_be_own = self.program.fields.contains_key(&id);
        let cell = |(stored, rep)| match stored {
            Stored::Tag(cell) => cell,
            Stored::Symbol { name, .. } => {
                let cell =
                    RemoteCell { symbol: name.into(), rep, notice: notice.clone(), may_be_own };
                Cell::Remote { behaviour, cell: cell.into() }
            }
        };

        Ok(storage.into_iter().zip(reps).map(cell).collect())
    }

    pub(super) fn read_remote(&mut self, behaviour: ValueId, cell: &RemoteCell) -> ValueId {
        let effects = if cell.may_be_own { Effects::UNKNOWN } else { READS };
        let value = self.get_variable(behaviour, &cell.symbol, effects);
        self.received(value, &cell.rep)
    }

    pub(super) fn set_variable(&mut self, behaviour: ValueId, symbol: &str, value: ValueId) {
        let args = [behaviour, self.ir.literal(Value::string(symbol)), self.sent(value)];
        self.receiver_extern("SetProgramVariable__SystemString_SystemObject__SystemVoid", &args);
    }

    /// The first argument is the behaviour.
    pub(super) fn call_remote(
        &mut self,
        function: &Function,
        remote: &Remote,
        mut args: Vec<Parts>,
    ) -> Flow<Parts> {
        if remote.is_event && !self.program.is_test {
            return Err(self.fail(Problem::EventOutsideTest(function.name.clone())));
        }
        // A trait's function may ask for `&mut self`, which a handle does not need.
        if let [Part::Reference(_)] = args[0][..] {
            args[0] = self.deref(&args[0]).and_then(|handle| self.read(&handle))?;
        }
        let values = self.host_values(function, args)?;
        let behaviour = values[0];
        for (symbol, &value) in remote.param_symbols.iter().zip(&values[1..]) {
            self.set_variable(behaviour, symbol, value);
        }
        let result = remote.result_symbol.as_ref().zip(self.host_rep(&function.result)?);
        // A behaviour that halts leaves its caller running. This stays in its result if it does.
        let unanswered =
            self.ir.literal(Value::string(format!("no result from `{}`", function.name)));
        if let Some((symbol, _)) = result {
            self.set_variable(behaviour, symbol, unanswered);
        }
        if remote.is_event {
            let args = [behaviour, self.ir.literal(Value::string(remote.export.as_str()))];
            self.call_lang("raise_event", &[], args.map(single).into())?;
        } else {
            self.send_event(behaviour, &remote.export);
        }
        let Some((symbol, rep)) = result else { return Ok(Vec::new()) };
        let value = self.get_variable(behaviour, symbol, READS);
        // An outer call to the same function may yet halt, and must not find this result.
        self.set_variable(behaviour, symbol, unanswered);
        self.call_lang("expect_answer", &[], vec![single(value), single(unanswered)])?;
        let value = self.received(value, &rep);
        self.take_from_host(value, &function.result)
    }

    /// The first arguments are the behaviour and the `NetworkEventTarget`.
    pub(super) fn send_network_event(
        &mut self,
        function: &Function,
        remote: &Remote,
        args: Vec<Parts>,
    ) -> Flow<Parts> {
        let mut values = self.host_values(function, args)?;
        let objects = "_SystemObject".repeat(values.len() - 2);
        values.insert(2, self.ir.literal(Value::string(remote.export.as_str())));
        let target = "VRCUdonCommonInterfacesNetworkEventTarget";
        self.receiver_extern(
            &format!("SendCustomNetworkEvent__{target}_SystemString{objects}__SystemVoid"),
            &values,
        );
        Ok(Vec::new())
    }

    fn host_values(&mut self, function: &Function, args: Vec<Parts>) -> Flow<Vec<ValueId>> {
        args.into_iter()
            .zip(&function.params)
            .map(|(arg, param)| self.give_to_host(arg, &param.ty))
            .collect()
    }

    pub(super) fn send_event(&mut self, behaviour: ValueId, export: &str) {
        let args = [behaviour, self.ir.literal(Value::string(export))];
        self.receiver_extern("SendCustomEvent__SystemString__SystemVoid", &args);
    }

    fn get_variable(&mut self, behaviour: ValueId, symbol: &str, effects: Effects) -> ValueId {
        let args =
            [behaviour, self.ir.literal(Value::string(symbol))].map(|value| (ParamMode::In, value));
        let signature = format!("{RECEIVER}.__GetProgramVariable__SystemString__SystemObject");
        self.call_extern(&signature, &args, effects, Some(&Rep::ANY))[0]
    }

    fn receiver_extern(&mut self, method: &str, args: &[ValueId]) {
        let args: Vec<_> = args.iter().map(|&value| (ParamMode::In, value)).collect();
        self.call_extern(&format!("{RECEIVER}.__{method}"), &args, Effects::UNKNOWN, None);
    }

    /// A value that another program may keep and change.
    pub(super) fn sent(&mut self, value: ValueId) -> ValueId {
        self.program.note_changed(&self.ir.rep(value));
        self.ir.own(value)
    }

    /// A value that another program may go on changing.
    fn received(&mut self, value: ValueId, rep: &Rep) -> ValueId {
        self.program.note_changed(rep);
        self.ir.retype(value, rep)
    }
}
