using System.Linq;
using UnityEditor;
using UnityEngine;
using VRC.Udon;
using VRC.Udon.Common;
using VRC.Udon.Common.Interfaces;

namespace Udonc
{
    /// <summary>Our part of an `UdonBehaviour`'s inspector, below its Program Source.</summary>
    static class Inspector
    {
        public static void DrawWithoutProgram(Description description)
        {
            if (description.IsLibrary) EditorGUILayout.HelpBox("This is a library: it has no fields or handlers.", MessageType.Info);
            foreach (var error in description.Errors.Take(5)) EditorGUILayout.HelpBox(error.ToString(), MessageType.Error);
        }

        /// <summary>`behaviour` is null when the file itself is selected.</summary>
        public static void Draw(UdProgramSource source, UdonBehaviour behaviour)
        {
            var info = source.Description.Behaviour;
            if (behaviour == null)
            {
                DrawFields(source, null, new UdonVariableTable());
            }
            else if (Application.isPlaying)
            {
                if (!source.IsStored) EditorGUILayout.HelpBox("The script has changed. This takes effect when play mode ends.", MessageType.Info);
                else DrawFields(source, null, behaviour.publicVariables);
            }
            else
            {
                Components.Update(behaviour);
                DrawFields(source, behaviour, behaviour.publicVariables);
                foreach (var problem in Components.Problems(behaviour)) EditorGUILayout.HelpBox(problem, MessageType.Error);
            }
            if (info.Sync == SyncNeed.Manual || info.Sync == SyncNeed.Continuous)
            {
                EditorGUILayout.LabelField($"The script sets Synchronization to {info.Sync}.", EditorStyles.miniLabel);
            }
            DrawEntries(info.Entries.Where(it => it.SuitsButton).ToArray());
        }

        /// <summary>Without a behaviour they cannot be edited.</summary>
        static void DrawFields(UdProgramSource source, UdonBehaviour behaviour, IUdonVariableTable table)
        {
            var values = new Values(table, source.Compiled);
            using (new EditorGUI.DisabledScope(behaviour == null))
            {
                foreach (var field in source.Description.Behaviour.Fields) new FieldDrawer(source, behaviour, values, field).Draw();
            }
        }

        static void DrawEntries(Entry[] entries)
        {
            if (entries.Length == 0) return;
            EditorGUILayout.Space();
            EditorGUILayout.LabelField("For a UI button's SendCustomEvent", EditorStyles.boldLabel);
            foreach (var entry in entries)
            {
                EditorGUILayout.BeginHorizontal();
                EditorGUILayout.LabelField(entry.Name);
                if (GUILayout.Button("Copy", GUILayout.ExpandWidth(false))) EditorGUIUtility.systemCopyBuffer = entry.Name;
                EditorGUILayout.EndHorizontal();
            }
        }
    }
}
