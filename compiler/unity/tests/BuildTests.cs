using System.IO;
using UnityEditor;
using UnityEngine;
using VRC.Udon;
using static Udonc.Tests.Project;
using SyncType = VRC.SDKBase.Networking.SyncType;

namespace Udonc.Tests
{
    static class BuildTests
    {
        const string Manual = "#[sync] let mut n = 0;\non interact() { this.take_ownership(); n += 1; }";
        const string Continuous = "#![sync(continuous)]\n" + Manual;

        sealed class ForeignSource : AbstractUdonProgramSource
        {
            public AbstractSerializedUdonProgramAsset Asset;

            public override AbstractSerializedUdonProgramAsset SerializedProgramAsset => Asset;
        }

        public static void TheNewProjectsDoorBuildsOnceItHasAHinge()
        {
            Check.That(Compiler.Run(".", "new", "Assets/Scripts").IsSuccess);
            var door = Attach(Save("Scripts/door.ud", File.ReadAllText("Assets/Scripts/door.ud")));
            Check.That(!Build());
            Check.Has(Debug.Console, "`door`: `hinge` is required, but it is empty", "is required");

            var hinge = NewObject("Hinge").transform;
            Enter(door, "Hinge", hinge);
            Check.That(Build());
            Check.Equal(SyncType.Manual, door.SyncMethod);
            hinge.IsDestroyed = true;
            Check.That(!Build());
        }

        public static void ACompileErrorStopsTheBuildAndPlayMode()
        {
            var source = Save("sign.ud", "on start() {}");
            // Unity has yet to notice this.
            File.WriteAllText("Assets/sign.ud", "on start() { nope(); }");
            Check.That(!Build());
            Check.That(source.SerializedProgramAsset.Program != null);
            EditorApplication.Play(true);
            Check.That(!EditorApplication.isPlaying);
        }

        public static void ALibraryIsNoProgramSource()
        {
            var library = Save("maths.ud", "pub fn twice(n: i32) -> i32 { n * 2 }");
            Check.That(Build());
            Check.Has(Inspect(Attach(library)), "This is a library");
            Check.That(!Build());
        }

        public static void ReferencesAreCheckedInArraysAndPrefabsButNotForTheEditorOnly()
        {
            var source = Save("row.ud", "struct Seat { spot: Transform }\npub let seats: [Seat];\npub let next: Option<GameObject>;");
            var row = Attach(source);
            var prefab = Attach(source, new GameObject { name = "Prefab", IsPrefab = true });
            Enter(prefab, "Size", 2);
            Enter(prefab, "Spot", prefab.transform);
            Enter(prefab, "Next", prefab.gameObject);
            Check.That(Build());
            Enter(row, "Next", prefab.gameObject);
            Check.That(!Build());
            Check.Has(Debug.Console, "`Prefab`: `seats[1].spot` is required", "is required");
            prefab.serializedProgramAsset = null;
            Build();
            Check.That(prefab.serializedProgramAsset == source.SerializedProgramAsset);
            row.gameObject.tag = "EditorOnly";
            Check.That(Build());
        }

        public static void ComponentsThatNobodyInspectedGetTheirSyncMode()
        {
            var counter = Attach(Save("counter.ud", Manual));
            var horn = Save("horn.ud", "#[network] pub fn honk() {}");
            var beside = Attach(horn, counter.gameObject);
            var alone = Attach(horn);
            var local = Attach(Save("local.ud", "on start() {}"));
            beside.SyncMethod = alone.SyncMethod = local.SyncMethod = counter.SyncMethod = SyncType.None;
            Check.That(Build());
            Check.Equal("Manual Manual Continuous None", $"{counter.SyncMethod} {beside.SyncMethod} {alone.SyncMethod} {local.SyncMethod}");
        }

        public static void TwoModesOnOneObjectStopTheBuild()
        {
            var counter = Attach(Save("counter.ud", Manual));
            var other = Attach(Save("mover.ud", Continuous), counter.gameObject);
            Check.That(!Build());
            Check.Has(Debug.Console, "needs Manual synchronization, but `mover`");

            other.programSource = new ForeignSource { name = "Theirs", Asset = other.programSource.SerializedProgramAsset };
            other.SyncMethod = SyncType.Continuous;
            Check.That(!Build());
            Check.Equal(SyncType.Continuous, other.SyncMethod);
            other.SyncMethod = SyncType.Manual;
            Check.That(Build());
        }
    }
}
