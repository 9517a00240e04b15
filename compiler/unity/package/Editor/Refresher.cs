using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;

namespace Udonc
{
    /// <summary>Brings the stored programs and the open scenes up to date, a tick after anything that could matter.</summary>
    sealed class Refresher : AssetPostprocessor
    {
        static bool isRunning;

        public enum Scope
        {
            WhatChanged,

            /// <summary>Also stores every program again, in case version control has put back an older one.</summary>
            StoreAll,
            CompileAll,
        }

        /// <summary>Gives whether every behaviour in the project has a program.</summary>
        public static bool Refresh(Scope scope)
        {
            var sources = ImportStale(scope == Scope.CompileAll);
            var changed = sources.Where(it => scope != Scope.WhatChanged || !it.IsStored).ToArray();
            foreach (var source in changed) source.Store();

            // Those that use a library check it, and a module may make no sense without its parent.
            var used = new HashSet<string>(sources.SelectMany(it => it.Description.Files.Skip(1)));
            Messages.Report(changed.Where(it => !it.Description.IsLibrary || !it.Description.Files.Take(1).Any(used.Contains)));
            foreach (var behaviour in Components.InWorld()) Components.Update(behaviour);
            return sources.All(it => it.Description.IsLibrary || it.Compiled != null);
        }

        static void Schedule()
        {
            if (isRunning) return;
            EditorApplication.delayCall -= RefreshWhenIdle;
            EditorApplication.delayCall += RefreshWhenIdle;
        }

        [InitializeOnLoadMethod]
        static void Start()
        {
            if (AssetDatabase.IsAssetImportWorkerProcess()) return;
            // Unity watches neither udonc itself nor `.udonc`, which it takes for hidden.
            EditorApplication.focusChanged += isFocused => { if (isFocused) Schedule(); };
            // The SDK stores nothing in play mode.
            EditorApplication.playModeStateChanged += state => { if (state == PlayModeStateChange.EnteredEditMode) Schedule(); };
            EditorSceneManager.sceneOpened += (scene, mode) => Schedule();
            Schedule();
        }

        static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            Func<string, bool> matters = path =>
                path.EndsWith(".ud", StringComparison.OrdinalIgnoreCase) || path.EndsWith("/udonc.toml", StringComparison.Ordinal);
            if (imported.Concat(deleted).Concat(moved).Any(matters)) Schedule();
        }

        static void RefreshWhenIdle()
        {
            if (EditorApplication.isPlayingOrWillChangePlaymode) return;
            if (EditorApplication.isCompiling || EditorApplication.isUpdating) Schedule();
            else Refresh(Scope.WhatChanged);
        }

        static UdProgramSource[] ImportStale(bool all)
        {
            var paths = AssetDatabase.FindAssets("t:" + nameof(UdProgramSource)).Select(AssetDatabase.GUIDToAssetPath).ToArray();
            isRunning = true;
            try
            {
                foreach (var path in paths.Where(it => all || Load(it)?.IsStale != false))
                {
                    AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate | ImportAssetOptions.ForceSynchronousImport);
                }
            }
            finally
            {
                isRunning = false;
            }
            return paths.Select(Load).Where(it => it != null).ToArray();
        }

        static UdProgramSource Load(string path) => AssetDatabase.LoadAssetAtPath<UdProgramSource>(path);
    }
}
