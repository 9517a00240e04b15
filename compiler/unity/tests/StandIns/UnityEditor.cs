// Stand-ins for the members of Unity 2022.3's editor that the package uses.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public sealed class InitializeOnLoadMethodAttribute : Attribute { }
    public sealed class CustomEditor : Attribute { public CustomEditor(Type inspected) { } }
    public class Editor : ScriptableObject { }
    public class AssetPostprocessor { }

    public sealed class MenuItem : Attribute
    {
        public MenuItem(string itemName) { this.itemName = itemName; }
        public MenuItem(string itemName, bool isValidateFunction, int priority) : this(itemName) { }
        public string itemName { get; }
    }

    public enum PlayModeStateChange { EnteredEditMode, ExitingEditMode }
    [Flags] public enum ImportAssetOptions { Default = 0, ForceUpdate = 1, ForceSynchronousImport = 8 }

    public static class EditorApplication
    {
        public delegate void CallbackFunction();

        public static CallbackFunction delayCall;
        public static event Action<bool> focusChanged;
        public static event Action<PlayModeStateChange> playModeStateChanged;

        public static bool isCompiling => false;
        public static bool isUpdating => false;
        public static bool isPlaying { get; set; }
        public static bool isPlayingOrWillChangePlaymode => isPlaying;

        public static void Focus() => focusChanged(true);

        public static void Play(bool play)
        {
            isPlaying = play;
            Application.isPlaying = false;
            playModeStateChanged(play ? PlayModeStateChange.ExitingEditMode : PlayModeStateChange.EnteredEditMode);
            Application.isPlaying = isPlaying;
        }
    }

    public static class AssetDatabase
    {
        public static readonly Dictionary<string, Object> Assets = new Dictionary<string, Object>();
        public static Action<string> Import;

        public static bool IsAssetImportWorkerProcess() => false;
        public static string[] FindAssets(string filter) => Assets.Where(it => "t:" + it.Value.GetType().Name == filter).Select(it => it.Key).ToArray();
        public static string GUIDToAssetPath(string guid) => guid;
        public static string GetAssetPath(Object asset) => Assets.Single(it => it.Value == asset).Key;
        public static T LoadAssetAtPath<T>(string path) where T : Object => Assets[path] as T;
        public static void ImportAsset(string path, ImportAssetOptions options) => Import(path);
        public static void SaveAssetIfDirty(Object asset) { }
        public static void SaveAssets() { }
    }

    public static class SessionState
    {
        public static readonly Dictionary<string, string> Strings = new Dictionary<string, string>();

        public static string GetString(string key, string fallback) => Strings.ContainsKey(key) ? Strings[key] : fallback;
        public static void SetString(string key, string value) => Strings[key] = value;
    }

    public static class EditorUtility
    {
        public static readonly HashSet<Object> Dirty = new HashSet<Object>();

        public static void SetDirty(Object target) => Dirty.Add(target);
        public static bool IsPersistent(Object target) => ((target as Component)?.gameObject ?? (GameObject)target).transform.root.gameObject.IsPrefab;
    }

    public static class FileUtil
    {
        public static string GetPhysicalPath(string path) => Path.GetFullPath(path);
        public static string GetLogicalPath(string path) => path;
    }

    public static class PrefabUtility
    {
        public static readonly Dictionary<Object, Object> Originals = new Dictionary<Object, Object>();
        public static readonly HashSet<Object> Overridden = new HashSet<Object>();
        public static readonly HashSet<GameObject> Saved = new HashSet<GameObject>();

        public static bool IsPartOfPrefabInstance(Object target) => Originals.ContainsKey(target);
        public static bool IsPartOfImmutablePrefab(Object target) => false;
        public static T GetCorrespondingObjectFromSource<T>(T target) where T : Object => IsPartOfPrefabInstance(target) ? (T)Originals[target] : null;
        public static void RecordPrefabInstancePropertyModifications(Object target) => Overridden.Add(target);
        public static void SavePrefabAsset(GameObject asset) => Saved.Add(asset);
    }

    public sealed class SerializedProperty { public Object objectReferenceValue { get; set; } }

    public sealed class SerializedObject : IDisposable
    {
        readonly Object target;
        Action apply;

        public SerializedObject(Object target) { this.target = target; }
        public void Dispose() { }

        public SerializedProperty FindProperty(string path)
        {
            var field = target.GetType().GetField(path);
            var property = new SerializedProperty { objectReferenceValue = (Object)field.GetValue(target) };
            apply = () => field.SetValue(target, property.objectReferenceValue);
            return property;
        }

        public bool ApplyModifiedPropertiesWithoutUndo()
        {
            apply();
            return true;
        }
    }

    public static class ProjectWindowUtil
    {
        public static void CreateAssetWithContent(string name, string content)
        {
            File.WriteAllText("Assets/" + name, content);
            AssetDatabase.Import("Assets/" + name);
        }
    }

    public static class Undo { public static void RecordObject(Object target, string name) { } }
    public static class EditorSettings { public static string[] projectGenerationUserExtensions { get; set; } = { "txt" }; }
    public static class EditorGUIUtility { public static string systemCopyBuffer { get; set; } }
    public enum MessageType { None, Info, Warning, Error }

    public static class EditorStyles
    {
        public static GUIStyle boldLabel => null;
        public static GUIStyle miniLabel => null;
    }

    /// <summary>The user picks the first item.</summary>
    public sealed class GenericMenu
    {
        public delegate void MenuFunction();

        readonly List<MenuFunction> items = new List<MenuFunction>();

        public void AddItem(GUIContent content, bool on, MenuFunction function) => items.Add(function);
        public void ShowAsContext() => items[0]();
    }

    public static class EditorGUI
    {
        public struct DisabledScope : IDisposable
        {
            public DisabledScope(bool disabled) { }
            public void Dispose() { }
        }

        public static int indentLevel { get; set; }
        public static void BeginChangeCheck() => Screen.HasChanged = false;
        public static bool EndChangeCheck() => Screen.HasChanged;
    }

    public static class EditorGUILayout
    {
        public static Rect BeginVertical() => new Rect();
        public static Rect BeginHorizontal() => new Rect();
        public static void EndVertical() { }
        public static void EndHorizontal() { }
        public static void Space() { }
        public static void HelpBox(string message, MessageType type) => Screen.Controls.Add($"{type} {message}");
        public static void LabelField(string label) => Screen.Controls.Add("Label " + label);
        public static void LabelField(string label, GUIStyle style) => LabelField(label);
        public static bool Foldout(bool foldout, GUIContent content, bool toggleOnLabelClick) => Screen.Show("Foldout", content, true);
        public static int DelayedIntField(GUIContent label, int value) => Screen.Show("Int", label, value);
        public static double DoubleField(GUIContent label, double value) => Screen.Show("Double", label, value);
        public static string TextField(GUIContent label, string text) => Screen.Show("Text", label, text);
        public static Rect RectField(GUIContent label, Rect value) => Screen.Show("Rect", label, value);
        public static Bounds BoundsField(GUIContent label, Bounds value) => Screen.Show("Bounds", label, value);
        public static Vector3 Vector3Field(GUIContent label, Vector3 value) => Screen.Show("Vector3", label, value);
        public static float Slider(GUIContent label, float value, float left, float right) => Screen.Show($"Slider({left}, {right})", label, value);
        public static int IntSlider(GUIContent label, int value, int left, int right) => Screen.Show($"IntSlider({left}, {right})", label, value);
        public static Object ObjectField(GUIContent label, Object value, Type type, bool allowSceneObjects) => Screen.Show(type.Name, label, value);

        public static int IntPopup(GUIContent label, int value, GUIContent[] names, int[] values) =>
            Screen.Show($"Popup({string.Join(", ", names.Zip(values, (name, number) => $"{name.text} {number}"))})", label, value);
    }
}

namespace UnityEditor.AssetImporters
{
    public sealed class ScriptedImporterAttribute : Attribute { public ScriptedImporterAttribute(int version, string ext) { } }
    public abstract class ScriptedImporter { public abstract void OnImportAsset(AssetImportContext ctx); }

    public class AssetImportContext
    {
        public readonly List<string> Dependencies = new List<string>();

        public string assetPath { get; set; }
        public Object mainObject { get; private set; }
        public void DependsOnSourceAsset(string path) => Dependencies.Add(path);
        public void AddObjectToAsset(string identifier, Object added) { }
        public void SetMainObject(Object main) => mainObject = main;
    }
}

namespace UnityEditor.SceneManagement
{
    public enum OpenSceneMode { Single }

    public static class EditorSceneManager
    {
        public delegate void SceneOpenedCallback(Scene scene, OpenSceneMode mode);

        public static event SceneOpenedCallback sceneOpened;

        public static bool MarkSceneDirty(Scene scene) => true;
        public static void Open() => sceneOpened(new Scene(), OpenSceneMode.Single);
    }
}

namespace UnityEditor.PackageManager
{
    public sealed class PackageInfo
    {
        public string version => "3.10.3";
        public static PackageInfo FindForAssetPath(string path) => new PackageInfo();
    }
}
