using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using UnityEditor;
using UnityEngine;
using VRC.Udon;
using Object = UnityEngine.Object;

namespace Udonc
{
    /// <summary>The controls for one field.</summary>
    sealed class FieldDrawer
    {
        /// <summary>A slip of the finger in a size must not hang the editor.</summary>
        const int LongestTypedLength = 10000;

        static readonly HashSet<string> Unfolded = new HashSet<string>();

        readonly UdProgramSource source;
        readonly UdonBehaviour behaviour;
        readonly Values values;
        readonly Field field;

        public FieldDrawer(UdProgramSource source, UdonBehaviour behaviour, Values values, Field field)
        {
            this.source = source;
            this.behaviour = behaviour;
            this.values = values;
            this.field = field;
        }

        public void Draw()
        {
            var area = EditorGUILayout.BeginVertical();
            DrawField(field, Values.Top, source.name);
            EditorGUILayout.EndVertical();

            var click = Event.current;
            if (behaviour == null || click.type != EventType.ContextClick || !area.Contains(click.mousePosition)) return;
            var menu = new GenericMenu();
            // By the time that it is chosen, the component may have a new table.
            Action reset = () => new Values(behaviour.publicVariables, source.Compiled).Reset(field);
            menu.AddItem(new GUIContent("Use the Script's Default"), false, () => Change(reset));
            menu.ShowAsContext();
            click.Use();
        }

        void DrawField(Field shown, int[] at, string path)
        {
            if (shown.Header != null)
            {
                EditorGUILayout.Space();
                EditorGUILayout.LabelField(shown.Header, EditorStyles.boldLabel);
            }
            DrawShape(shown.Shape, new GUIContent(shown.Label, shown.Tooltip), at, $"{path}.{shown.Name}");
        }

        void DrawShape(Shape shape, GUIContent label, int[] at, string path)
        {
            if (shape.Kind == ShapeKind.Value)
            {
                var old = values.Get(shape.Variable, at);
                EditorGUI.BeginChangeCheck();
                var value = DrawValue(shape, label, old);
                if (EditorGUI.EndChangeCheck()) Edit(() => values.Set(shape.Variable, at, value));
                return;
            }
            if (!EditorGUILayout.Foldout(Unfolded.Contains(path), label, true))
            {
                Unfolded.Remove(path);
                return;
            }
            Unfolded.Add(path);
            EditorGUI.indentLevel++;
            if (shape.Kind == ShapeKind.Array) DrawElements(shape, at, path);
            foreach (var member in shape.Members ?? new Field[0]) DrawField(member, at, path);
            EditorGUI.indentLevel--;
        }

        void DrawElements(Shape array, int[] at, string path)
        {
            var length = values.Length(array, at);
            using (new EditorGUI.DisabledScope(array.Length != null))
            {
                var typed = EditorGUILayout.DelayedIntField(new GUIContent("Size"), length);
                var longest = Math.Max(length, LongestTypedLength);
                if (typed != length) Edit(() => values.Resize(array, at, Math.Max(0, Math.Min(typed, longest))));
            }
            length = Math.Min(length, values.Length(array, at));
            for (var index = 0; index < length; index++)
            {
                DrawShape(array.Element, new GUIContent("Element " + index), Values.Inside(at, index), $"{path}[{index}]");
            }
        }

        object DrawValue(Shape shape, GUIContent label, object value)
        {
            var type = shape.Variable.ValueType;
            if (shape.Variants.Length > 0)
            {
                var names = shape.Variants.Select(it => new GUIContent(it.Name)).ToArray();
                return EditorGUILayout.IntPopup(label, (int)value, names, shape.Variants.Select(it => it.Value).ToArray());
            }
            if (shape.Minimum != null && shape.Maximum != null) return DrawSlider(label, value, shape.Minimum.Value, shape.Maximum.Value);
            if (typeof(Object).IsAssignableFrom(type)) return DrawReference(shape, label, (Object)value);
            if (type == typeof(char)) return EditorGUILayout.TextField(label, value.ToString().Trim('\0')).LastOrDefault();
            if (type == typeof(Rect)) return EditorGUILayout.RectField(label, (Rect)value);
            if (type == typeof(Bounds)) return EditorGUILayout.BoundsField(label, (Bounds)value);
            if (type == typeof(Quaternion)) return Quaternion.Euler(EditorGUILayout.Vector3Field(label, ((Quaternion)value).eulerAngles));

            var dirty = false;
            value = source.DrawStockField(label.text, value, type, ref dirty);
            // The SDK's controls take no tooltip, so an empty label over them carries it.
            GUI.Label(GUILayoutUtility.GetLastRect(), new GUIContent("", label.tooltip));
            return value;
        }

        static object DrawSlider(GUIContent label, object value, double minimum, double maximum)
        {
            var type = value.GetType();
            var number = Convert.ToDouble(value, CultureInfo.InvariantCulture);
            if (type == typeof(float) || type == typeof(double))
            {
                number = EditorGUILayout.Slider(label, (float)number, (float)minimum, (float)maximum);
            }
            else if (minimum >= int.MinValue && maximum <= int.MaxValue)
            {
                number = EditorGUILayout.IntSlider(label, (int)number, (int)minimum, (int)maximum);
            }
            else
            {
                number = EditorGUILayout.DoubleField(label, number);
            }
            try
            {
                return Convert.ChangeType(Math.Max(minimum, Math.Min(number, maximum)), type, CultureInfo.InvariantCulture);
            }
            catch (OverflowException)
            {
                return value;
            }
        }

        Object DrawReference(Shape shape, GUIContent label, Object old)
        {
            var wanted = shape.Behaviour;
            var isInScene = behaviour != null && !EditorUtility.IsPersistent(behaviour);
            if (wanted != null) label = new GUIContent($"{label.text} ({wanted.Name})", label.tooltip);
            var picked = EditorGUILayout.ObjectField(label, old, shape.Variable.ValueType, isInScene);
            if (wanted == null || picked == null || picked == old) return picked;

            var chosen = Components.Choose((UdonBehaviour)picked, wanted);
            if (chosen == null) Messages.Warn($"`{picked.name}` has no `{wanted.Name}` on it", picked);
            return chosen == null ? old : chosen;
        }

        void Edit(Action change) => Change(() => values.Edit(field, change));

        void Change(Action change)
        {
            if (behaviour == null) return;
            Undo.RecordObject(behaviour, "Set " + field.Label);
            change();
            Components.MarkChanged(behaviour);
        }
    }
}
