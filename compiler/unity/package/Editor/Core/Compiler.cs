using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Udonc
{
    /// <summary>Runs udonc, never through a shell. Paths start at the current folder, which Unity keeps at the project.</summary>
    static class Compiler
    {
        public const string HowToInstall = "Run `udonc unity install` on this project's folder.";

        const string PathFile = "UserSettings/udonc-path.txt";
        const int TimeoutInSeconds = 120;

        static readonly bool IsWindows = Path.DirectorySeparatorChar == '\\';

        public sealed class Outcome
        {
            public bool IsSuccess;
            public string Output = "";
            public string Errors = "";
        }

        /// <summary>The source's description, as JSON. Every failure is a description with an error.</summary>
        public static string Describe(string path)
        {
            var outcome = Run(".", "unity", "describe", "--", path);
            return outcome.Output != "" ? outcome.Output : Description.Failure(outcome.Errors.Trim(), path).ToJson();
        }

        /// <summary>Text that changes when the compiler does, or when one of the files is made, saved or removed.</summary>
        public static string StateOf(IEnumerable<string> files) =>
            string.Join("\n", files.Concat(new[] { Locate() ?? "udonc" }).Select(path =>
            {
                var file = new FileInfo(path);
                return file.Exists ? $"{path} {file.Length} {file.LastWriteTimeUtc.Ticks}" : path;
            }));

        public static Outcome Run(string folder, params string[] arguments)
        {
            var program = Locate();
            if (program == null) return new Outcome { Errors = "cannot find udonc. " + HowToInstall };
            var quoted = arguments.Select(it => IsWindows ? QuoteForWindows(it) : QuoteForMono(it));
            var start = new ProcessStartInfo(program, string.Join(" ", quoted))
            {
                WorkingDirectory = Path.GetFullPath(folder),
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                StandardOutputEncoding = Encoding.UTF8,
                StandardErrorEncoding = Encoding.UTF8,
            };
            try
            {
                using (var process = Process.Start(start)) return Finish(process);
            }
            catch (Win32Exception error)
            {
                return new Outcome { Errors = $"cannot run {program}: {error.Message}" };
            }
        }

        static Outcome Finish(Process process)
        {
            // Both at once, or a full pipe would stop the compiler.
            var output = process.StandardOutput.ReadToEndAsync();
            var errors = process.StandardError.ReadToEndAsync();
            if (!process.WaitForExit(TimeoutInSeconds * 1000))
            {
                process.Kill();
                return new Outcome { Errors = $"udonc did not finish in {TimeoutInSeconds} seconds" };
            }
            var isSilentFailure = process.ExitCode != 0 && errors.Result == "";
            return new Outcome
            {
                IsSuccess = process.ExitCode == 0,
                Output = output.Result,
                Errors = isSilentFailure ? $"udonc ended with status {process.ExitCode}" : errors.Result,
            };
        }

        /// <summary>One argument. Windows takes a backslash for an escape only if a quote comes after it.</summary>
        public static string QuoteForWindows(string argument)
        {
            var doubled = Regex.Replace(argument, @"(\\+)(?=""|\z)", "$1$1");
            return "\"" + doubled.Replace("\"", "\\\"") + "\"";
        }

        /// <summary>One argument, for Mono's way of splitting a command line on other systems.</summary>
        static string QuoteForMono(string argument) => "\"" + Regex.Replace(argument, @"[\\""]", @"\$0") + "\"";

        static string Locate()
        {
            var installed = File.Exists(PathFile) ? File.ReadAllText(PathFile).Trim() : null;
            if (File.Exists(installed)) return installed;
            var home = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);
            var folders = (Environment.GetEnvironmentVariable("PATH") ?? "").Split(Path.PathSeparator).Where(it => it != "");
            return folders.Concat(new[] { home + "/.cargo/bin" })
                .Select(it => it.Trim('"') + (IsWindows ? "/udonc.exe" : "/udonc"))
                .FirstOrDefault(File.Exists);
        }
    }
}
