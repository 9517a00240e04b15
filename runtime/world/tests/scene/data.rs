//! Data containers and JSON.

use udonc_program::Value;
use udonc_world::World;

use crate::stage::{call, program, text, try_call, ty, world};

fn token(world: &mut World, value: Value) -> Value {
    call(world, "DataToken.op_Implicit", &[value])
}

fn parse(world: &mut World, json: &str) -> Value {
    try_call(world, "VRCJson.TryDeserializeFromJson", &[Value::string(json)]).unwrap().remove(0)
}

fn minified(world: &mut World, root: Value) -> String {
    let style = Value::enumeration(ty("VRCSDK3DataJsonExportType"), 1);
    text(&try_call(world, "VRCJson.TrySerializeToJson", &[root, style]).unwrap()[0])
}

#[test]
fn a_number_widens_but_never_narrows() {
    let mut world = world();
    let number = [token(&mut world, (-3).into())];
    assert_eq!(call(&mut world, "DataToken.get_Long", &number), Value::Int64(-3));
    assert_eq!(call(&mut world, "DataToken.get_Number", &number), Value::Double(-3.0));
    for wrong in ["get_Short", "get_ULong", "get_String", "get_Boolean"] {
        assert!(try_call(&mut world, &format!("DataToken.{wrong}"), &number).is_err());
    }
}

#[test]
fn json_survives_a_round_trip_and_its_numbers_are_doubles() {
    let mut world = world();
    let json = r#"{"b":[1,2.5,null],"a":"x\"y","c":{}}"#;
    let root = parse(&mut world, json);
    assert_eq!(minified(&mut world, root), json);
    let root = parse(&mut world, "[7]");
    let list = call(&mut world, "DataToken.get_DataList", &[root]);
    let first = call(&mut world, "DataList.get_Item", &[list, 0.into()]);
    assert_eq!(text(&world.property(&first, "TokenType").unwrap()), "Double");
    assert!(text(&parse(&mut world, "{")).starts_with("UnableToParse"));
}

#[test]
fn a_missing_key_gives_an_error_token_or_halts() {
    let mut world = world();
    let inputs =
        [call(&mut world, "DataDictionary.ctor", &[]), token(&mut world, Value::string("a"))];
    let outputs = try_call(&mut world, "DataDictionary.TryGetValue", &inputs).unwrap();
    assert_eq!((text(&outputs[0]).as_str(), &outputs[1]), ("KeyDoesNotExist", &false.into()));
    assert!(try_call(&mut world, "DataDictionary.get_Item", &inputs).is_err());
}

#[test]
fn a_list_sorts_by_type_and_cannot_be_written_once_it_holds_itself() {
    let mut world = world();
    let root = parse(&mut world, r#"["b",10,null,2,"a"]"#);
    let inputs = [call(&mut world, "DataToken.get_DataList", std::slice::from_ref(&root)), root];
    call(&mut world, "DataList.Sort", &inputs[..1]);
    assert_eq!(minified(&mut world, inputs[1].clone()), r#"[null,2,10,"a","b"]"#);
    call(&mut world, "DataList.Add", &inputs);
    assert!(minified(&mut world, inputs[1].clone()).starts_with("ValueUnsupported"));
    assert!(try_call(&mut world, "DataList.DeepClone", &inputs[..1]).is_err());
}

#[test]
fn a_list_that_holds_itself_can_be_sorted() {
    let mut world = world();
    let root = parse(&mut world, "[[1,2,3]]");
    let inputs = [call(&mut world, "DataToken.get_DataList", std::slice::from_ref(&root)), root];
    call(&mut world, "DataList.Add", &inputs);
    call(&mut world, "DataList.Sort", &inputs[..1]);
    let first = call(&mut world, "DataList.get_Item", &[inputs[0].clone(), 0.into()]);
    assert_eq!(call(&mut world, "DataToken.get_DataList", &[first]), inputs[0]);
}

#[test]
fn each_behaviour_gets_its_own_copy_of_a_stored_list() {
    let mut world = world();
    let program = program(
        ".data_start items: %VRCSDK3DataDataList, class { list {
            %VRCSDK3DataDataToken struct {_type = %SystemByte 6, _int = %SystemInt32 30}
        } } .data_end",
    );
    let ids = ["A", "B"].map(|name| world.add(name, &program).unwrap());
    let [first, second] = ids.map(|id| world.variable(id, "items").unwrap().value.clone());
    call(&mut world, "DataList.Clear", &[first]);
    let second = token(&mut world, second);
    assert_eq!(minified(&mut world, second), "[30]");
}
