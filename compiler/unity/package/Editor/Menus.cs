using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using VRC.Udon.Editor;

namespace Udonc
{
    static class Menus
    {
        const string CatalogPath = "Library/udonc-catalog.json";

        [MenuItem("Assets/Create/udonc Behaviour", false, 82)]
        static void CreateBehaviour() =>
            ProjectWindowUtil.CreateAssetWithContent("new_behaviour.ud", "on interact() {\n    println!(\"Hello\");\n}\n");

        [MenuItem("Tools/udonc/Recompile All")]
        static void RecompileAll()
        {
            if (!Application.isPlaying) Refresher.Refresh(Refresher.Scope.CompileAll);
        }

        /// <summary>Writes the catalog, and imports it into each udonc project under `Assets`.</summary>
        [MenuItem("Tools/udonc/Import the SDK's API")]
        static void ImportApi()
        {
            var sdk = UnityEditor.PackageManager.PackageInfo.FindForAssetPath("Packages/com.vrchat.worlds");
            File.WriteAllText(CatalogPath, Catalog.ToJson(UdonEditorManager.Instance.GetNodeDefinitions(), sdk?.version));
            var manifests = Directory.GetFiles("Assets", "udonc.toml", SearchOption.AllDirectories);
            Array.Sort(manifests, StringComparer.Ordinal);
            if (manifests.Length == 0)
            {
                const string Advice = "no folder under Assets has a `udonc.toml` to import it for. `udonc new` makes one.";
                Messages.Warn($"The catalog is in {CatalogPath}, but {Advice}", null);
            }
            foreach (var folder in manifests.Select(Path.GetDirectoryName))
            {
                var outcome = Compiler.Run(folder, "api", "import", Path.GetFullPath(CatalogPath));
                if (outcome.IsSuccess) Debug.Log($"{folder}: {outcome.Output}{outcome.Errors}");
                else Messages.Error($"{folder}: {outcome.Errors}", null);
            }
            if (!Application.isPlaying) Refresher.Refresh(Refresher.Scope.WhatChanged);
        }
    }
}
