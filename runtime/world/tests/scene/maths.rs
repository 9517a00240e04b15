//! Dates and geometry.

use udonc_program::Value;

use crate::stage::{assert_near, call, text, try_call, world};

#[test]
fn dates_follow_the_calendar_and_their_formats() {
    let mut world = world();
    let date = call(&mut world, "DateTime.ctor", &[2024, 1, 31, 15, 4, 5].map(Value::from));
    let later = call(&mut world, "DateTime.AddMonths", &[date.clone(), 1.into()]);
    let format = Value::string("ddd d MMMM yyyy, h:mm tt");
    let shown = call(&mut world, "DateTime.ToString", &[later.clone(), format]);
    assert_eq!(text(&shown), "Thu 29 February 2024, 3:04 PM");
    assert_eq!(text(&call(&mut world, "DateTime.op_Subtraction", &[date, later])), "-29.00:00:00");
    assert!(try_call(&mut world, "DateTime.ctor", &[2023, 2, 29].map(Value::from)).is_err());
}

#[test]
fn a_span_needs_its_separators_escaped() {
    let mut world = world();
    let span = call(&mut world, "TimeSpan.FromSeconds", &[83.25_f64.into()]);
    let mut show =
        |format| try_call(&mut world, "TimeSpan.ToString", &[span.clone(), Value::string(format)]);
    assert_eq!(text(&show(r"m\:ss\.ff").unwrap()[0]), "1:23.25");
    assert!(show("m:ss").is_err());
}

#[test]
fn a_matrix_moves_a_point_and_its_inverse_brings_it_back() {
    let mut world = world();
    let turn = call(&mut world, "Quaternion.Euler", &[Value::Vector3([0.0, 90.0, 0.0])]);
    let parts = [Value::Vector3([1.0, 2.0, 3.0]), turn, Value::Vector3([2.0; 3])];
    let matrix = call(&mut world, "Matrix4x4.TRS", &parts);
    assert_eq!(call(&mut world, "Matrix4x4.get_m13", std::slice::from_ref(&matrix)), 2_f32.into());
    let moved = call(
        &mut world,
        "Matrix4x4.MultiplyPoint",
        &[matrix.clone(), Value::Vector3([0.0, 0.0, 1.0])],
    );
    assert_near(&moved, [3.0, 2.0, 3.0]);
    let inverse = call(&mut world, "Matrix4x4.Inverse", &[matrix]);
    assert_near(&call(&mut world, "Matrix4x4.MultiplyPoint", &[inverse, moved]), [0.0, 0.0, 1.0]);
}

#[test]
fn setting_an_edge_leaves_the_opposite_one() {
    let mut world = world();
    let rect = call(&mut world, "Rect.ctor", &[0_f32, 0.0, 4.0, 2.0].map(Value::from));
    let rect = call(&mut world, "Rect.set_xMin", &[rect, 1_f32.into()]);
    assert_eq!(text(&rect), "(x:1.00, y:0.00, width:3.00, height:2.00)");
    let bounds = call(&mut world, "Bounds.ctor", &[[0.0; 3], [2.0; 3]].map(Value::Vector3));
    let bounds = call(&mut world, "Bounds.set_max", &[bounds, Value::Vector3([3.0; 3])]);
    assert_near(&world.property(&bounds, "min").unwrap(), [-1.0; 3]);
    let ray =
        call(&mut world, "Ray.ctor", &[[-5.0, 0.0, 0.0], [2.0, 0.0, 0.0]].map(Value::Vector3));
    let hit = try_call(&mut world, "Bounds.IntersectRay", &[bounds, ray]).unwrap();
    assert_eq!(hit, [4_f32.into(), true.into()]);
}

#[test]
fn smooth_damping_settles_and_slerp_keeps_to_the_arc() {
    let mut world = world();
    let mut state = vec![Value::Vector3([0.0; 3]); 2];
    for _ in 0..120 {
        let inputs =
            [state[1].clone(), Value::Vector3([1.0, 2.0, 0.0]), state[0].clone(), 0.1_f32.into()];
        state = try_call(&mut world, "Vector3.SmoothDamp", &inputs).unwrap();
    }
    assert_near(&state[1], [1.0, 2.0, 0.0]);
    let ends = [Value::Vector3([1.0, 0.0, 0.0]), Value::Vector3([0.0, 3.0, 0.0]), 0.5_f32.into()];
    assert_near(&call(&mut world, "Vector3.Slerp", &ends), [2_f32.sqrt(), 2_f32.sqrt(), 0.0]);
}
