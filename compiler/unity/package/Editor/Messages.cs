using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;

namespace Udonc
{
    /// <summary>What the package writes in the console.</summary>
    static class Messages
    {
        const int MostOfOneSource = 30;

        /// <summary>The one way to an entry whose double click opens another file than the caller's. UdonSharp uses it too.</summary>
        static readonly MethodInfo LogWithPlace = typeof(Debug).GetMethod(
            "LogPlayerBuildError",
            BindingFlags.NonPublic | BindingFlags.Static,
            binder: null,
            types: new[] { typeof(string), typeof(string), typeof(int), typeof(int) },
            modifiers: null);

        /// <summary>A mistake in a file that several others use is shown once.</summary>
        public static void Report(IEnumerable<UdProgramSource> sources)
        {
            var seen = new HashSet<string>();
            foreach (var source in sources)
            {
                if (source.Description.Behaviour != null && source.Compiled == null)
                {
                    Error($"the SDK cannot read the program of {AssetDatabase.GetAssetPath(source)}", source);
                }
                var diagnostics = source.Description.Diagnostics.OrderByDescending(it => it.IsError).Take(MostOfOneSource);
                foreach (var diagnostic in diagnostics.Where(it => seen.Add(it.ToString())))
                {
                    if (diagnostic.File == null) Error($"{AssetDatabase.GetAssetPath(source)}: {diagnostic}", source);
                    else if (diagnostic.IsError) ErrorAt(diagnostic.ToString(), diagnostic.File, diagnostic.Line, diagnostic.Column);
                    else Warn($"{diagnostic}\n{Link(diagnostic.File, diagnostic.Line)}", source);
                }
            }
        }

        public static void ErrorAt(string text, string file, int line, int column)
        {
            text += "\n" + Link(file, line);
            if (LogWithPlace == null) Error(text, null);
            else LogWithPlace.Invoke(null, new object[] { text, AssetPaths.InUnity(file), line, column });
        }

        public static void Error(string text, Object context) =>
            Debug.LogFormat(LogType.Error, LogOption.NoStacktrace, context, "{0}", text);

        public static void Warn(string text, Object context) =>
            Debug.LogFormat(LogType.Warning, LogOption.NoStacktrace, context, "{0}", text);

        static string Link(string file, int line) => $"<a href=\"{AssetPaths.InUnity(file)}\" line=\"{line}\">Open line {line}</a>";

        /// <summary>Unity sends a file, and the line, to the code editor only if it has one of these extensions.</summary>
        [InitializeOnLoadMethod]
        static void OpenSourcesAsCode() => EditorApplication.delayCall += () =>
        {
            if (AssetDatabase.IsAssetImportWorkerProcess()) return;
            var extensions = EditorSettings.projectGenerationUserExtensions;
            if (!extensions.Contains("ud")) EditorSettings.projectGenerationUserExtensions = extensions.Concat(new[] { "ud" }).ToArray();
        };
    }
}
