using System;
using System.IO;
using UnityEditor;

namespace Udonc
{
    /// <summary>A package's files are not always where Unity shows them.</summary>
    static class AssetPaths
    {
        /// <summary>Relative where it can be, since the path goes into the world, in the messages of panics.</summary>
        public static string OnDisk(string assetPath)
        {
            if (IsInAssets(assetPath)) return assetPath;
            var path = FileUtil.GetPhysicalPath(assetPath).Replace('\\', '/');
            var project = Directory.GetCurrentDirectory().Replace('\\', '/') + "/";
            return path.StartsWith(project, StringComparison.Ordinal) ? path.Substring(project.Length) : path;
        }

        public static string InUnity(string path) => IsInAssets(path) ? path : FileUtil.GetLogicalPath(path);

        static bool IsInAssets(string path) => path.StartsWith("Assets/", StringComparison.Ordinal);
    }
}
