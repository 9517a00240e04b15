using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using VRC.Udon;

namespace Udonc
{
    /// <summary>The `UdonBehaviour` components that run `.ud` files.</summary>
    static class Components
    {
        /// <summary>Null unless it runs a `.ud` file.</summary>
        public static UdProgramSource SourceOf(UdonBehaviour behaviour)
        {
            var source = behaviour.programSource as UdProgramSource;
            return source == null ? null : source;
        }

        /// <summary>Those in the open scenes, and in the prefabs that a behaviour refers to and so may instantiate.</summary>
        public static List<UdonBehaviour> InWorld()
        {
            var scenes = Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt).Where(it => it.isLoaded);
            var roots = scenes.SelectMany(it => it.GetRootGameObjects()).ToList();
            var found = new List<UdonBehaviour>();
            for (var next = 0; next < roots.Count; next++)
            {
                var behaviours = roots[next].GetComponentsInChildren<UdonBehaviour>(includeInactive: true)
                    .Where(it => !IsEditorOnly(it.transform))
                    .ToArray();
                found.AddRange(behaviours.Where(it => SourceOf(it) != null));
                roots.AddRange(behaviours.SelectMany(PrefabsOf).Distinct().Where(it => !roots.Contains(it)).ToArray());
            }
            return found;
        }

        /// <summary>
        /// Fits the component's link, values and sync mode to its program, and gives whether that changed it.
        /// One whose source has an error is left alone.
        /// </summary>
        public static bool Update(UdonBehaviour behaviour, bool dropUnknown = false)
        {
            var source = SourceOf(behaviour);
            if (source == null || source.Compiled == null) return false;

            // All of a component's values are one property, so a change to an instance would cut it off from its prefab.
            var original = PrefabUtility.GetCorrespondingObjectFromSource(behaviour);
            if (original != null && !PrefabUtility.IsPartOfImmutablePrefab(original) && Update(original, dropUnknown))
            {
                PrefabUtility.SavePrefabAsset(original.transform.root.gameObject);
            }
            var hasChanged = Link(behaviour, source);
            var fields = source.Description.Behaviour.Fields;
            hasChanged |= Migration.Apply(behaviour.publicVariables, source.Compiled, fields, dropUnknown, it => WarnOfLoss(behaviour, it));
            hasChanged |= SyncModes.Apply(behaviour);
            if (hasChanged) MarkChanged(behaviour);
            return hasChanged;
        }

        /// <summary>What would go wrong in the game, of a component that is up to date.</summary>
        public static List<string> Problems(UdonBehaviour behaviour)
        {
            var source = SourceOf(behaviour);
            if (source.Compiled == null)
            {
                var isLibrary = source.Description.IsLibrary && !source.Description.Errors.Any();
                var problem = isLibrary ? "is a library, not a behaviour" : "did not compile";
                return new List<string> { $"{AssetDatabase.GetAssetPath(source)} {problem}" };
            }
            var problems = SyncModes.Conflicts(behaviour).ToList();
            var values = new Values(behaviour.publicVariables, source.Compiled);
            foreach (var field in source.Description.Behaviour.Fields)
            {
                values.ForEach(field.Shape, Values.Top, field.Name, (shape, value, name) =>
                {
                    if (Values.IsEmpty(value))
                    {
                        if (shape.IsRequired) problems.Add($"`{name}` is required, but it is empty");
                    }
                    else if (shape.Behaviour != null && !Fits((UdonBehaviour)value, shape.Behaviour))
                    {
                        problems.Add($"`{name}` must be a `{shape.Behaviour.Name}`");
                    }
                });
            }
            return problems;
        }

        /// <summary>Dropping an object on a field gives its first behaviour, which may not be the one that was meant.</summary>
        public static UdonBehaviour Choose(UdonBehaviour picked, BehaviourType wanted) =>
            new[] { picked }.Concat(picked.GetComponents<UdonBehaviour>())
                .Where(it => Fits(it, wanted))
                .OrderByDescending(it => wanted.Kind == BehaviourKind.Extern && RunsProgramNamed(it, wanted.Name))
                .FirstOrDefault();

        public static void MarkChanged(UdonBehaviour behaviour)
        {
            EditorUtility.SetDirty(behaviour);
            if (PrefabUtility.IsPartOfPrefabInstance(behaviour)) PrefabUtility.RecordPrefabInstancePropertyModifications(behaviour);
            if (!EditorUtility.IsPersistent(behaviour)) EditorSceneManager.MarkSceneDirty(behaviour.gameObject.scene);
        }

        static void WarnOfLoss(UdonBehaviour behaviour, string symbol) => Messages.Warn(
            $"`{behaviour.name}`: the value of `{symbol}` does not fit its new type, so it is back at its default", behaviour);

        /// <summary>The SDK does this for scenes, but not for a prefab in a package.</summary>
        static bool Link(UdonBehaviour behaviour, UdProgramSource source)
        {
            using (var serialized = new SerializedObject(behaviour))
            {
                var link = serialized.FindProperty("serializedProgramAsset");
                if (link.objectReferenceValue == source.SerializedProgramAsset) return false;
                link.objectReferenceValue = source.SerializedProgramAsset;
                return serialized.ApplyModifiedPropertiesWithoutUndo();
            }
        }

        /// <summary>Any program may have an `extern behaviour`'s symbols. One that does not compile is reported as that.</summary>
        static bool Fits(UdonBehaviour behaviour, BehaviourType wanted)
        {
            if (wanted.Kind == BehaviourKind.Extern) return true;
            var source = SourceOf(behaviour);
            if (source == null) return false;
            var info = source.Description.Behaviour;
            if (info == null) return !source.Description.IsLibrary;
            return wanted.Kind == BehaviourKind.File ? info.Name == wanted.Name : info.Traits.Contains(wanted.Name);
        }

        static bool RunsProgramNamed(UdonBehaviour behaviour, string name) =>
            behaviour.programSource != null && behaviour.programSource.name == name;

        static bool IsEditorOnly(Transform transform) =>
            transform != null && (transform.CompareTag("EditorOnly") || IsEditorOnly(transform.parent));

        static IEnumerable<GameObject> PrefabsOf(UdonBehaviour behaviour) =>
            behaviour.publicVariables.VariableSymbols.SelectMany(symbol =>
                PrefabsIn(behaviour.publicVariables.TryGetVariableValue(symbol, out object value) ? value : null));

        static IEnumerable<GameObject> PrefabsIn(object value)
        {
            if (Values.IsEmpty(value)) return new GameObject[0];
            if (value is object[]) return ((object[])value).SelectMany(PrefabsIn);
            var target = value is Component ? ((Component)value).gameObject : value as GameObject;
            return target != null && EditorUtility.IsPersistent(target) ? new[] { target.transform.root.gameObject } : new GameObject[0];
        }
    }
}
