using UnityEditor;
using UnityEngine;
using static Udonc.Tests.Project;

namespace Udonc.Tests
{
    static class InspectorTests
    {
        public static void FieldsAreShownAsTheSourceSays()
        {
            var lamp = Attach(Save("lamp.ud", @"
                enum Mode { Off, Dim = 5, Bright }
                /// How fast.
                pub let fade_speed = 0.5;
                #[header(""Light"")] #[range(1, 9)] pub let steps: u8 = 3;
                /// Of the circle.
                #[range(-0.5, 1)] pub let share = 0.25;
                pub let mode = Mode::Dim;
                pub let bulb: GameObject;
                #[hide] pub let secret = 1;
                pub fn flip() {}
                pub fn set(_to: i32) {}
                on interact() {}"));
            var controls = Inspect(lamp);
            Check.Has(controls, "Single Fade Speed = 0.5", "Overlay  <How fast.>", "Label Light", "IntSlider(1, 9) Steps = 3",
                "Slider(-0.5, 1) Share <Of the circle.> = 0.25", "Popup(Off 0, Dim 5, Bright 6) Mode = 5", "GameObject Bulb = ",
                "Error `bulb` is required", "Label _flip", "Label _", "Button Copy");
            Check.That(!string.Concat(controls).Contains("Secret"));
            Check.Equal("", Stored(lamp));
            Check.That(!EditorUtility.Dirty.Contains(lamp));

            Enter(lamp, "Steps", 8);
            Enter(lamp, "Mode", 6);
            Enter(lamp, "Bulb", NewObject("Bulb"));
            Enter(lamp, "Copy", true);
            Check.Equal("bulb: Object = Bulb; mode: Int32 = 6; steps: Byte = 8", Stored(lamp));
            Check.Equal("_flip", EditorGUIUtility.systemCopyBuffer);
            Check.That(EditorUtility.Dirty.Contains(lamp));
        }

        public static void OnlyAFieldThatWasSetIgnoresANewDefault()
        {
            var fan = Attach(Save("fan.ud", "pub let speed = 1;\npub let blades = 3;"));
            Enter(fan, "Speed", 2);
            Save("fan.ud", "pub let speed = 10;\npub let blades = 30;");
            Check.Has(Inspect(fan), "Speed = 2", "Blades = 30");
            Event.current.type = EventType.ContextClick;
            Inspect(fan);
            Check.Has(Inspect(fan), "Speed = 10");
        }

        public static void ValuesFollowRenamesEvenLateOnes()
        {
            var fan = Attach(Save("fan.ud", "struct Blade { size: i32 }\npub let speed = 1;\npub let blade: Blade;"));
            Enter(fan, "Speed", 2);
            Enter(fan, "Size", 3);
            Save("fan.ud", "struct Blade { length: i32 }\npub let rate = 1;\npub let vane: Blade;");
            Inspect(fan);
            Save("fan.ud", @"struct Blade { #[renamed_from(""size"")] length: i32 }
                #[renamed_from(""pace"")] #[renamed_from(""speed"")] pub let rate = 1.0;
                #[renamed_from(""blade"")] pub let vane: Blade;");
            Check.Equal("rate: Single = 2; vane__length: Int32 = 3", Stored(fan));
        }

        public static void ARenameIsMadeInThePrefabAndNotAsAnOverride()
        {
            var prefab = Attach(Save("fan.ud", "pub let speed = 1;"), new GameObject { IsPrefab = true });
            Enter(prefab, "Speed", 2);
            Save("fan.ud", "#[renamed_from(\"speed\")] pub let rate = 1;");

            var instance = Attach(prefab.programSource);
            instance.publicVariables = prefab.publicVariables;
            PrefabUtility.Originals[instance] = prefab;
            UnityEditor.SceneManagement.EditorSceneManager.Open();
            Tick();
            Check.Equal("rate: Int32 = 2", Stored(instance));
            Check.That(PrefabUtility.Saved.Contains(prefab.gameObject) && !PrefabUtility.Overridden.Contains(instance));
            Enter(instance, "Rate", 3);
            Check.That(PrefabUtility.Overridden.Contains(instance));
        }

        public static void WhatWouldCorruptTheProgramIsTakenOut()
        {
            var fan = Attach(Save("fan.ud", "pub let a = 0;\npub let b = 0;\npub let c = 0;\npub let d = 0;\npub let e = 0;\npub let f = 0;\npub let g = 0;"));
            foreach (var label in new[] { "A", "B", "C", "D", "E", "F", "G" }) Enter(fan, label, -3);
            Save("fan.ud", @"enum Mode { Low = 1, High }
                pub let a = ""text"";
                pub let b: u8;
                #[hide] pub let c = 0;
                pub let d: usize;
                pub let e = Mode::High;
                pub let f: i64;");
            Check.Equal("d: Int32 = 0; e: Int32 = 1; f: Int64 = -3; g: Int32 = -3", Stored(fan));
            Check.Has(Debug.Console, "the value of `a` does not fit", "the value of `b` does not fit");
            Check.That(Build());
            Check.Equal("d: Int32 = 0; e: Int32 = 1; f: Int64 = -3", Stored(fan));
        }

        public static void AnErrorKeepsTheValues()
        {
            var fan = Attach(Save("fan.ud", "pub let speed = 1;"));
            Enter(fan, "Speed", 2);
            Save("fan.ud", "pub let speed = ;");
            Check.Has(Inspect(fan), "Error Assets/fan.ud(1,");
            Check.That(!Build());
            Check.Equal("speed: Int32 = 2", Stored(fan));
        }

        public static void TheArraysOfAStructKeepOneLength()
        {
            const string field = "pub let stops: [Stop] = [Stop { name: \"a\".to_string(), ..Stop::default() }];";
            var bus = Attach(Save("bus.ud", "#[derive(Default)] struct Stop { name: String, wait: f32 }\n" + field));
            var other = Attach(bus.programSource);
            Enter(bus, "Size", 2);
            Enter(bus, "Name", "b");
            Check.Equal("stops__name: String[] = [b, ]; stops__wait: Single[] = [0, 0]", Stored(bus));
            Check.Has(Inspect(other), "Size = 1", "Name = a");

            Save("bus.ud", "#[derive(Default)] struct Stop { seats: [u8; 2], name: String }\n" + field);
            Check.That(Build());
            Check.Equal("stops__name: String[] = [b, ]; stops__seats: Object[] = [[0, 0], [0, 0]]", Stored(bus));
        }

        public static void AFixedArrayKeepsItsLength()
        {
            var dial = Attach(Save("dial.ud", "pub let digits = [1, 2];"));
            Enter(dial, "Element 1", 7);
            Save("dial.ud", "pub let digits = [1, 2, 3];");
            Check.Equal("digits: Int32[] = [1, 7, 0]", Stored(dial));
        }

        public static void ANestedOptionKeepsItsTag()
        {
            var grid = Attach(Save("grid.ud", "pub let cells: [[Option<Transform>; 2]; 1];"));
            Enter(grid, "Element 1", NewObject("Cell").transform);
            Check.Equal("cells__0: Object[] = [[False, True]]; cells__1: Object[] = [[null, Cell]]", Stored(grid));
        }

        public static void ABehaviourFieldTakesOnlyItsType()
        {
            Save("target.ud", "pub trait Target { fn hit(&self); }");
            var door = Save("door.ud", "use target::Target;\nimpl Target for Door { fn hit(&self) {} }\non interact() {}");
            var lamp = Attach(Save("lamp.ud", "on interact() {}"));
            var button = Attach(Save("button.ud", "use door::Door;\nuse target::Target;\npub let door: Door;\npub let targets: [dyn Target; 1];"));
            Enter(button, "Door (Door)", lamp);
            Check.Has(Debug.Console, "`lamp` has no `Door` on it");

            var meant = Attach(door, lamp.gameObject);
            Enter(button, "Door (Door)", lamp);
            Enter(button, "Element 0 (Target)", lamp);
            Check.Equal("door: Component = lamp; targets: Component[] = [lamp]", Stored(button));
            Check.That(Build());

            meant.programSource = lamp.programSource;
            Check.That(!Build());
            Check.Has(Debug.Console, "`button`: `door` must be a `Door`", "`targets[0]` must be a `Target`");
        }
    }
}
