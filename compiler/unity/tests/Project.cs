using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.SceneManagement;
using VRC.SDKBase.Editor.BuildPipeline;
using VRC.Udon;
using VRC.Udon.Serialization.OdinSerializer;
using Debug = UnityEngine.Debug;

namespace Udonc.Tests
{
    /// <summary>A Unity project in a real folder, and what its user does in the editor.</summary>
    static class Project
    {
        const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

        /// <summary>Each import so far.</summary>
        public static readonly List<AssetImportContext> Imports = new List<AssetImportContext>();

        static IEnumerable<MethodInfo> Methods => typeof(UdImporter).Assembly.GetTypes().SelectMany(it => it.GetMethods(Private));

        public static void StartEditor()
        {
            AssetDatabase.Import = Import;
            SerializationUtility.Read = bytes => new ReadProgram(bytes, AssetDatabase.Assets.Values.Select(JsonOf));
            foreach (var method in Methods.Where(it => it.IsDefined(typeof(InitializeOnLoadMethodAttribute)))) method.Invoke(null, null);
        }

        public static void Open(string folder, string udonc)
        {
            foreach (var name in new[] { "Assets", "Library", "Packages/com.vrchat.worlds" }) Directory.CreateDirectory(Path.Combine(folder, name));
            Directory.SetCurrentDirectory(folder);
            var start = new ProcessStartInfo(udonc, "unity install .") { UseShellExecute = false, RedirectStandardOutput = true };
            using (var install = Process.Start(start))
            {
                install.WaitForExit();
                Check.Equal(0, install.ExitCode);
            }
            Application.isPlaying = EditorApplication.isPlaying = false;
            AssetDatabase.Assets.Clear();
            SessionState.Strings.Clear();
            EditorUtility.Dirty.Clear();
            Scene.Roots.Clear();
            Debug.Console.Clear();
            Imports.Clear();
        }

        /// <summary>Saves a file under `Assets`, and goes back to Unity.</summary>
        public static UdProgramSource Save(string name, string text)
        {
            var path = "Assets/" + name;
            Directory.CreateDirectory(Path.GetDirectoryName(path));
            File.WriteAllText(path, text);
            Debug.Console.Clear();
            Import(path);
            Tick();
            return (UdProgramSource)AssetDatabase.Assets[path];
        }

        public static void Tick()
        {
            var calls = EditorApplication.delayCall;
            EditorApplication.delayCall = null;
            calls?.Invoke();
        }

        public static GameObject NewObject(string name)
        {
            Scene.Roots.Add(new GameObject { name = name });
            return Scene.Roots.Last();
        }

        public static UdonBehaviour Attach(AbstractUdonProgramSource source, GameObject to = null)
        {
            var behaviour = (to ?? NewObject(source.name)).AddComponent<UdonBehaviour>();
            behaviour.programSource = source;
            behaviour.serializedProgramAsset = source.SerializedProgramAsset;
            return behaviour;
        }

        /// <summary>Draws the inspector, and gives its controls.</summary>
        public static string[] Inspect(UdonBehaviour behaviour)
        {
            var dirty = false;
            Screen.Controls.Clear();
            ((UdProgramSource)behaviour.programSource).RunEditorUpdate(behaviour, ref dirty);
            return Screen.Controls.ToArray();
        }

        /// <summary>Puts a value into the first control that has the label.</summary>
        public static void Enter(UdonBehaviour behaviour, string label, object value)
        {
            Screen.Input[label] = value;
            var controls = Inspect(behaviour);
            if (Screen.Input.Remove(label)) throw new Exception($"no control `{label}` in:\n{string.Join("\n", controls)}");
        }

        /// <summary>What VRChat would copy into the heap, as `symbol: Type = value` in order of symbol.</summary>
        public static string Stored(UdonBehaviour behaviour) =>
            string.Join("; ", behaviour.publicVariables.VariableSymbols.OrderBy(it => it, StringComparer.Ordinal).Select(symbol =>
            {
                behaviour.publicVariables.TryGetVariableType(symbol, out Type type);
                behaviour.publicVariables.TryGetVariableValue(symbol, out object value);
                return $"{symbol}: {type.Name} = {Text(value)}";
            }));

        public static bool Build()
        {
            Debug.Console.Clear();
            return new BuildGate().OnBuildRequested(VRCSDKRequestedBuildType.Scene);
        }

        public static void Choose(string menuItem)
        {
            Methods.Single(it => it.GetCustomAttribute<MenuItem>()?.itemName == menuItem).Invoke(null, null);
            Tick();
        }

        static string JsonOf(UnityEngine.Object source) => (string)source.GetType().GetField("json", Private).GetValue(source);

        static string Text(object value)
        {
            if (value is Array) return $"[{string.Join(", ", ((Array)value).Cast<object>().Select(Text))}]";
            return (value as UnityEngine.Object)?.name ?? value?.ToString() ?? "null";
        }

        /// <summary>An asset that is there already gets the new one's serialized fields, so that references to it hold.</summary>
        static void Import(string path)
        {
            var context = new AssetImportContext { assetPath = path };
            new UdImporter().OnImportAsset(context);
            Imports.Add(context);
            context.mainObject.name = Path.GetFileNameWithoutExtension(path);
            if (!AssetDatabase.Assets.ContainsKey(path)) AssetDatabase.Assets[path] = context.mainObject;
            foreach (var field in typeof(UdProgramSource).GetFields(Private).Where(it => it.IsDefined(typeof(SerializeField))))
            {
                field.SetValue(AssetDatabase.Assets[path], field.GetValue(context.mainObject));
            }
            var none = new string[0];
            Methods.Single(it => it.Name == "OnPostprocessAllAssets").Invoke(null, new object[] { new[] { path }, none, none, none });
        }
    }
}
