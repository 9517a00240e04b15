using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using VRC.Udon.Editor;
using VRC.Udon.Graph;
using static Udonc.Tests.Project;

namespace Udonc.Tests
{
    static class ImportTests
    {
        static string Saying(string text) => $"on start() {{ println!(\"{text}\"); }}";

        static string StoredAssembly(UdProgramSource source) => ((ReadProgram)source.SerializedProgramAsset.Program).Assembly;

        public static void SavingStoresTheProgramWithItsNetworkMetadata()
        {
            var source = Save("horn.ud", "#[network(per_second = 7)]\npub fn honk(pitch: f32, notes: [u8]) { println!(\"{pitch} {notes:?}\"); }");
            Check.Equal(0, Debug.Console.Count);
            source.RefreshProgram();
            Check.Equal("honk(__honk__0_pitch: Single, __honk__1_notes: Byte[]) 7/s", source.SerializedProgramAsset.Metadata.Single().ToString());
            Check.That(EditorSettings.projectGenerationUserExtensions.SequenceEqual(new[] { "txt", "ud" }));
        }

        public static void NoNameReachesAShell()
        {
            foreach (var folder in new[] { "扉 と 鍵", "$(touch hit) `touch hit`; it's %PATH% & \"more\"", "-O0" })
            {
                Check.That(StoredAssembly(Save(folder + "/door.ud", Saying("開く"))).Contains("開く"));
            }
            Check.That(!File.Exists("hit"));
            Check.Equal(@"""C:\a b\\""", Compiler.QuoteForWindows(@"C:\a b\"));
            Check.Equal(@"""a\\\""b""", Compiler.QuoteForWindows(@"a\""b"));
        }

        public static void AChangeToAUsedFileRebuildsItsUsers()
        {
            var source = Save("sign.ud", "use words::WORD;\non start() { println!(\"{WORD}\"); }");
            Check.That(source.Compiled == null);
            Save("words.ud", "pub const WORD: &str = \"first\";");
            Check.That(StoredAssembly(source).Contains("first"));
            Check.That(Imports.Last().Dependencies.SequenceEqual(new[] { "Assets/words.ud" }));
            Save("words.ud", "pub const WORD: &str = \"second\";");
            Check.That(StoredAssembly(source).Contains("second"));

            Imports.Clear();
            EditorApplication.Focus();
            Tick();
            Check.Equal(0, Imports.Count);
        }

        public static void AnErrorIsShownOnceAndOpensItsLine()
        {
            Save("words.ud", "pub fn word() -> i32 { 1 }");
            foreach (var name in new[] { "a.ud", "b.ud" }) Save(name, "use words::word;\non start() { println!(\"{}\", word()); }");
            Save("words.ud", "\npub fn word() -> i32 { nope }");
            Check.Has(Debug.Console, "Error [Assets/words.ud:2] Assets/words.ud(2,24): error E");
            Check.Equal(1, Debug.Console.Count);
        }

        public static void AModuleIsCheckedOnlyWithItsParent()
        {
            Save("game/rules.ud", "use super::Score;\npub fn best() -> Score { Score(9) }");
            Save("game.ud", "mod rules;\npub struct Score(i32);\non start() { println!(\"{}\", rules::best().0); }");
            Check.That(Build());
            Check.Equal(0, Debug.Console.Count);
        }

        public static void ASaveInPlayModeIsStoredAfterIt()
        {
            var source = Save("sign.ud", Saying("first"));
            EditorApplication.Play(true);
            Save("sign.ud", Saying("second"));
            Check.Has(Inspect(Attach(source)), "when play mode ends");
            EditorApplication.Play(false);
            Tick();
            Check.That(StoredAssembly(source).Contains("second"));
        }

        public static void AMissingCompilerIsAnErrorUntilItIsBack()
        {
            var installed = File.ReadAllText("UserSettings/udonc-path.txt");
            File.WriteAllText("Library/not a program", "");
            File.WriteAllText("UserSettings/udonc-path.txt", Path.GetFullPath("Library/not a program"));
            var source = Save("sign.ud", Saying("back"));
            Check.Has(Debug.Console, "Error Assets/sign.ud: error: cannot run ");
            Check.That(!Build());
            File.WriteAllText("UserSettings/udonc-path.txt", installed);
            EditorApplication.Focus();
            Tick();
            Check.That(StoredAssembly(source).Contains("back"));
        }

        public static void AnUnknownDescriptionIsAnError()
        {
            Check.Has(Description.Parse("{\"version\": 2, \"behaviour\": 5}").Errors.Select(it => it.Message), "udonc unity install");
            foreach (var json in new[] { null, "", "{", "[]", "{\"version\": \"x\"}" }) Check.Equal(1, Description.Parse(json).Errors.Count());
        }

        public static void TheCreateMenuMakesABehaviour()
        {
            Choose("Assets/Create/udonc Behaviour");
            Check.That(StoredAssembly((UdProgramSource)AssetDatabase.Assets.Values.Single()).Contains("_interact"));
        }

        public static void TheExportedCatalogIsImported()
        {
            Func<string, Type, UdonNodeParameter> input = (name, type) => new UdonNodeParameter { name = name, type = type };
            Func<string, Type, UdonNodeParameter> output = (name, type) =>
                new UdonNodeParameter { name = name, type = type, parameterType = UdonNodeParameter.ParameterType.OUT };
            Action<string, Type, UdonNodeParameter[]> add = (name, type, parameters) =>
                UdonEditorManager.Instance.Nodes.Add(new UdonNodeDefinition { fullName = name, type = type, parameters = parameters });
            add("SystemVersion.__TryParse__SystemString_SystemVersionRef__SystemBoolean", typeof(Version),
                new[] { input("input", typeof(string)), output("result", typeof(Version).MakeByRefType()), output(null, typeof(bool)) });
            add("SystemVersion.__get_Major__SystemInt32", typeof(Version), new[] { input("instance", typeof(Version)), output("", typeof(int)) });
            add("SystemVersion.__Peek__SystemInt32Pointer__SystemVoid", typeof(Version), new[] { input("at", typeof(int*)) });
            add("Event_OnFolderOpened", null, new[] { output("folder", typeof(Environment.SpecialFolder)) });
            add("Event_Custom", null, new[] { input("name", typeof(string)) });
            add("Type_Pairs", typeof(System.Collections.Generic.Dictionary<string, int[]>[]), new UdonNodeParameter[0]);
            add("Type_IEnumerableT", typeof(System.Collections.Generic.IEnumerable<>), new UdonNodeParameter[0]);

            Check.That(Compiler.Run(".", "new", "Assets/スクリプト").IsSuccess);
            var source = Save("スクリプト/probe.ud", @"pub let version: Version;
                on folder_opened(folder: SpecialFolder) { println!(""{} {}"", folder == SpecialFolder::Desktop, version.major); }");
            Check.That(source.Compiled == null);
            Debug.Console.Clear();
            Choose("Tools/udonc/Import the SDK's API");
            Check.Has(Debug.Console, "and 2 more externs");
            Check.Has(new[] { StoredAssembly(source) }, "_onFolderOpened", "onFolderOpenedFolder", "SystemVersion.__get_Major__SystemInt32");
        }

        public static void AHaltInPlayModeOpensItsLine()
        {
            var assembly = StoredAssembly(Save("sum.ud", "pub let n = 0;\non start() {\n    println!(\"{}\", 100 % n);\n}"));
            var stamp = assembly.Split('"').First(it => it.StartsWith("udonc "));
            // Every instruction before the first extern here is a PUSH, of eight bytes.
            var pc = 8 * assembly.Split('\n').TakeWhile(it => !it.Contains("EXTERN")).Count(it => it.Contains("PUSH"));
            Debug.LogError(string.Join("\n----------------------\n",
                "[<color=yellow>UdonBehaviour</color>] An exception occurred during Udon execution, this UdonBehaviour will be halted.\n"
                + "VRC.Udon.VM.UdonVMException: The VM encountered an error!\nException Message:\n  Attempted to divide by zero.",
                "Program Counter was at: " + pc, "Stack Dump:", "Heap Dump:\n  0x00000000: " + stamp, "Inner Exception:"));
            Tick();
            Check.Has(Debug.Console, "Error [Assets/sum.ud:3] `Sum` halted: Attempted to divide by zero");
        }
    }
}
