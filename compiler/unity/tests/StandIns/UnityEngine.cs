// Stand-ins for the members of Unity 2022.3 that the package uses, with just enough behaviour for the tests.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Security.Cryptography;
using System.Text;

namespace UnityEngine
{
    public class Object
    {
        public virtual string name { get; set; }
        public bool IsDestroyed;

        public static bool operator ==(Object a, Object b) => ReferenceEquals(Living(a), Living(b));
        public static bool operator !=(Object a, Object b) => !(a == b);
        public override bool Equals(object other) => (other == null || other is Object) && this == (Object)other;
        public override int GetHashCode() => base.GetHashCode();

        static Object Living(Object it) => ReferenceEquals(it, null) || it.IsDestroyed ? null : it;
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public sealed class GameObject : Object
    {
        public readonly List<Component> Components = new List<Component>();
        public string tag;
        public bool IsPrefab;

        public GameObject() { AddComponent<Transform>(); }
        public Transform transform => (Transform)Components[0];
        public SceneManagement.Scene scene => new SceneManagement.Scene();

        public T AddComponent<T>() where T : Component, new()
        {
            Components.Add(new T { gameObject = this });
            return (T)Components.Last();
        }

        public T[] GetComponentsInChildren<T>(bool includeInactive) => Components.OfType<T>().ToArray();
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public override string name => gameObject.name;
        public T[] GetComponents<T>() => gameObject.Components.OfType<T>().ToArray();
        public bool CompareTag(string tag) => gameObject.tag == tag;
    }

    public class Transform : Component
    {
        public Transform parent { get; set; }
        public Transform root => parent == null ? this : parent.root;
    }

    public sealed class AudioSource : Component { }

    public struct Vector2 { }
    public struct Vector3 { }
    public struct Bounds { }
    public struct Rect { public bool Contains(Vector2 point) => true; }

    public struct Quaternion
    {
        public Vector3 eulerAngles => new Vector3();
        public static Quaternion Euler(Vector3 angles) => new Quaternion();
    }

    public struct Hash128
    {
        string digits;

        public static Hash128 Compute(string text) => new Hash128 { digits = BitConverter.ToString(MD5.Create().ComputeHash(Encoding.UTF8.GetBytes(text))) };
        public override string ToString() => digits;
    }

    public sealed class SerializeField : Attribute { }
    public sealed class HideInInspector : Attribute { }

    public enum LogType { Error, Warning, Log }
    public enum LogOption { None, NoStacktrace }

    public static class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);

        public static event LogCallback logMessageReceived;
        public static bool isPlaying { get; set; }

        internal static void Received(string text, LogType type) => logMessageReceived?.Invoke(text, "", type);
    }

    public class Debug
    {
        /// <summary>Each entry's level, then the place that a double click opens, if any, then its text.</summary>
        public static readonly List<string> Console = new List<string>();

        public static void Log(object message) => Add(LogType.Log, "", message.ToString());
        public static void LogError(object message) => Add(LogType.Error, "", message.ToString());
        public static void LogFormat(LogType type, LogOption options, Object context, string format, params object[] args) => Add(type, "", string.Format(format, args));
        internal static void LogPlayerBuildError(string message, string file, int line, int column) => Add(LogType.Error, $" [{file}:{line}]", message);

        static void Add(LogType type, string place, string text)
        {
            Console.Add($"{type}{place} {text}");
            Application.Received(text, type);
        }
    }

    public enum EventType { Repaint, ContextClick, Used }

    public sealed class Event
    {
        public static Event current { get; set; } = new Event();
        public EventType type { get; set; }
        public Vector2 mousePosition => new Vector2();
        public void Use() => type = EventType.Used;
    }

    public class GUIContent
    {
        public GUIContent(string text) : this(text, "") { }

        public GUIContent(string text, string tooltip)
        {
            this.text = text;
            this.tooltip = tooltip;
        }

        public string text { get; }
        public string tooltip { get; }
    }

    public sealed class GUIStyle { }
    public sealed class GUILayoutOption { }
    public class GUILayoutUtility { public static Rect GetLastRect() => new Rect(); }
    public class GUI { public static void Label(Rect area, GUIContent content) => Screen.Show("Overlay", content, ""); }

    public class GUILayout
    {
        public static bool Button(string text, params GUILayoutOption[] options) => Screen.Show("Button", new GUIContent(text), false);
        public static GUILayoutOption ExpandWidth(bool expand) => null;
    }

    /// <summary>Not Unity's: what the controls showed, and what the user does to them.</summary>
    public static class Screen
    {
        public static readonly List<string> Controls = new List<string>();

        /// <summary>By label. The first control of that label takes it.</summary>
        public static readonly Dictionary<string, object> Input = new Dictionary<string, object>();
        public static bool HasChanged;

        public static T Show<T>(string kind, GUIContent label, T value)
        {
            Controls.Add($"{kind} {label.text}{(label.tooltip == "" ? "" : $" <{label.tooltip}>")} = {(value as Object)?.name ?? (object)value}");
            if (!Input.TryGetValue(label.text, out object typed)) return value;
            Input.Remove(label.text);
            HasChanged = true;
            return (T)typed;
        }
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public static readonly List<GameObject> Roots = new List<GameObject>();

        public bool isLoaded => true;
        public GameObject[] GetRootGameObjects() => Roots.ToArray();
    }

    public class SceneManager
    {
        public static int sceneCount => 1;
        public static Scene GetSceneAt(int index) => new Scene();
    }
}
