using System.IO;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEngine;

namespace Udonc
{
    /// <summary>When one of our behaviours halts in play mode, follows the SDK's error with the source's lines.</summary>
    static class HaltTracer
    {
        const string Log = "Temp/udonc-halt.txt";

        [InitializeOnLoadMethod]
        static void Start() => Application.logMessageReceived += (text, stack, type) =>
        {
            // Unity drops what is logged from inside this event.
            if (type == LogType.Error && text.Contains("0x00000000: udonc ")) EditorApplication.delayCall += () => Trace(text);
        };

        static void Trace(string error)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(Log));
            File.WriteAllText(Log, error);
            var outcome = Compiler.Run(".", "trace", Log, "Assets", "Packages");
            var text = Regex.Replace(outcome.IsSuccess ? outcome.Output : outcome.Errors, Regex.Escape(Log) + @":\d+: ", "").Trim();
            var place = Regex.Match(text, @"^  (?:at|near) (.+):(\d+):(\d+), in ", RegexOptions.Multiline);
            if (!place.Success)
            {
                Messages.Error(text, null);
                return;
            }
            Messages.ErrorAt(text, place.Groups[1].Value, int.Parse(place.Groups[2].Value), int.Parse(place.Groups[3].Value));
        }
    }
}
