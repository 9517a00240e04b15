using System;
using System.IO;
using System.Linq;
using UnityEditor.AssetImporters;
using UnityEngine;

namespace Udonc
{
    /// <summary>
    /// Compiles a `.ud` file. Storing the program makes assets, which an importer must not do, so that is left to
    /// the <see cref="Refresher"/>.
    /// </summary>
    [ScriptedImporter(1, "ud")]
    public sealed class UdImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            var source = ScriptableObject.CreateInstance<UdProgramSource>();
            source.Load(Compiler.Describe(AssetPaths.OnDisk(context.assetPath)));
            foreach (var path in source.Description.Files.Where(File.Exists).Select(AssetPaths.InUnity))
            {
                if (path != context.assetPath && IsAsset(path)) context.DependsOnSourceAsset(path);
            }
            // Scenes refer to the source by this identifier, so it can never change.
            context.AddObjectToAsset("program", source);
            context.SetMainObject(source);
        }

        static bool IsAsset(string path) =>
            (path.StartsWith("Assets/", StringComparison.Ordinal) || path.StartsWith("Packages/", StringComparison.Ordinal))
            && !path.Contains("/.") && !path.Contains("~/");
    }
}
